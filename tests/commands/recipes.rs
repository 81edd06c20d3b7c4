//! Runs each game on the page of recipes.

use std::fs;

use crate::common::{Scratch, repository};

#[test]
fn each_recipe_checks_clean_and_passes_its_script() {
    let page = fs::read_to_string(repository().join("docs/guides/recipes.md")).unwrap();
    let (scratch, mut games) = (Scratch::new(), Vec::new());
    for [prose, block] in Vec::from_iter(page.split("```")).as_chunks().0 {
        // A block is the file that is named last before it.
        let path = prose.rsplit('`').nth(1).unwrap();
        scratch.write(path, block.strip_prefix("json\n").unwrap());
        games.extend(path.strip_suffix("/game.json"));
    }
    assert_eq!(games, ["sword", "trees", "chase", "menu", "slots"]);
    for game in games {
        scratch.run(&["check", game, "--deny-warnings"]).exits(0);
        let script = format!("{game}/tests/try.json");
        scratch.run(&["run", game, "--headless", "--script", &script]).exits(0);
    }
}
