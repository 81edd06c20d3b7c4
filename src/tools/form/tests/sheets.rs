//! Tables whose rows are in a file.

use super::*;
use crate::content::format::{Folder, decode_text};

const PATH: &str = "tables/levels.csv";
const GAME: &str = r#"{ "format": 1, "name": "Test", "tables": { "Levels": {
  "columns": { "speed": "number", "words": "text", "waves": "list<number>" }, "file": "tables/levels.csv" } } }"#;
const SHEET: &str =
    "My levels\r\nname;Speed;words;waves\r\nmeadow; 1,5 ;\"a;\nb\";[1]\r\n\r\n;2\r\ncave;3;;";

fn open(sheet: &[u8]) -> Page {
    Page::of(&[(GAME_FILE, GAME.as_bytes()), (PATH, sheet)])
}

fn text(page: &Page) -> String {
    decode_text(&page.workspace.draft().read(PATH).unwrap()).text
}

#[test]
fn cells_rows_and_columns_change_in_the_file_as_it_is_written() {
    for mark in [&b"{ "[..], b"\xEF\xBB\xBF", b"\xFF\xFE"] {
        let bytes = decode_text(mark).encoding.encode(SHEET);
        let mut page = open(&bytes);
        assert_eq!(page.read("tables/Levels/rows/0/speed", |field, _| field.text()), "1.5");
        page.enter("tables/Levels/rows/2/speed", "1.234").unwrap();
        page.enter("tables/Levels/rows/1/waves", "4, 5").unwrap();
        page.enter("tables/Levels/rows/0/waves/0", "7").unwrap();
        page.enter("tables/Levels/rows/2/words", "say \"hé\"").unwrap();
        page.enter("tables/Levels/rows/2/name", "den").unwrap();
        page.change("tables/Levels/rows/0", |field, _| field.move_to(1));
        page.change("tables/Levels/rows", |field, form| field.push(None, form).0);
        page.change("tables/Levels/columns", |it, form| {
            it.new_entry(form).unwrap().named("gold").unwrap().0
        });
        let changed = "My levels\r\nname;Speed;words;waves;gold\r\n;2;;[4, 5]\r\n\r\nmeadow; 1,5 ;\"a;\nb\";[7]\r\n\
                       den;1,2340;\"say \"\"hé\"\"\";\r\n;0;;";
        assert_eq!((text(&page), page.errors()), (changed.into(), vec![]));
        page.change("tables/Levels/rows/1", Field::delete);
        assert!(text(&page).contains("[4, 5]\r\n\r\nden;1,2340"));
        while page.workspace.undo().is_some() {}
        assert_eq!(page.workspace.draft().read(PATH).unwrap(), bytes);
        assert!(!page.workspace.is_unsaved());
    }
}

#[test]
fn a_change_that_would_damage_the_file_is_refused_and_an_error_is_at_its_row() {
    let mut page = open(b"speed,words,waves\n1,caf\xE9 cr\xE8me br\xFBl\xE9e,\nfast,b,\n");
    assert!(page.enter("tables/Levels/rows/0/words", "日本").unwrap_err().contains("safely"));
    assert_eq!(page.form().problems(&keys("tables/Levels/rows/1"), false).count(), 1);
    page.enter("tables/Levels/rows/1/speed", "2").unwrap();
    assert_eq!(text(&page), "speed,words,waves\n1,café crème brûlée,\n2,b,\n");
    let mut page = open(b"speed,words,waves\n1,\"a\n2,b\n");
    assert!(page.enter("tables/Levels/rows/1/speed", "3").is_err());
}
