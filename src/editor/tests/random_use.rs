//! Uses the widgets of every page at random, in the shipped games. `WIREPLAY_SCALE` multiplies the number of tries.

use std::collections::HashSet;

use egui::{Order, WidgetRect};
use rand::seq::IndexedRandom;

use super::*;
use crate::content::format::Files;
use crate::tools::shipped::shipped_games;

const TYPED: [&str; 10] = ["Door", "7", "-1", "0", "", "1e30", "0.5", "=é$", "#f80", "=step()"];

impl Harness {
    /// With the game paused.
    fn with_copy_of(files: &Files) -> Self {
        let folder = tempfile::tempdir().unwrap();
        for (path, bytes) in files.contents.iter().filter(|(path, _)| !path.starts_with("tests/")) {
            let path = folder.path().join(path);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, bytes).unwrap();
        }
        let mut app = Self::open(folder);
        app.run(Command::debug(Debugger::pause));
        app
    }

    /// Those of the open menus and dialogs or, if there are none, those of the page.
    fn widgets(&self) -> Vec<WidgetRect> {
        let page = self.editor.canvas.area.with_min_x(0.0);
        let all = self.context.viewport(|viewport| {
            Vec::from_iter(viewport.prev_pass.widgets.layers().flat_map(|(_, it)| it.to_vec()))
        });
        let usable = |it: &WidgetRect| it.sense.interactive() && it.interact_rect.is_positive();
        let (mut widgets, of_page): (Vec<_>, Vec<_>) =
            all.into_iter().filter(usable).partition(|it| it.layer_id.order == Order::Foreground);
        if widgets.is_empty() {
            widgets.extend(of_page.into_iter().filter(|it| page.contains(it.rect.center())));
        }
        // The layers come in the order of a hash table.
        widgets.sort_by_key(|it| it.id.value());
        widgets
    }

    /// Prefers a widget that has not been `tried`.
    fn use_at_random(&mut self, tried: &mut HashSet<Id>, random: &mut Xoshiro256PlusPlus) {
        use Key::*;
        let widgets = self.widgets();
        let weight = |it: &WidgetRect| {
            let is_view = it.rect.size().min_elem() > 200.0;
            if is_view { 40 } else { 1 + 9 * u32::from(!tried.contains(&it.id)) }
        };
        let Ok(widget) = widgets.choose_weighted(random, weight) else {
            return self.key(Modifiers::NONE, Escape);
        };
        tried.insert(widget.id);
        let [a, b] =
            [(); 2].map(|()| widget.interact_rect.lerp_inside(random.random::<[f32; 2]>()));
        let keys = [Delete, Escape, Enter, ArrowDown, PageUp, F, F2, G, R, Space];
        match random.random_range(0..12) {
            0..2 => self.drag(a, b),
            2 => self.drag(a, self.editor.canvas.area.lerp_inside(random.random::<[f32; 2]>())),
            3 => self.drag_with(PointerButton::Secondary, a, a),
            4 => self.key(Modifiers::NONE, *keys.choose(random).unwrap()),
            5 => self.key(Modifiers::COMMAND, *[A, D, G, Z, Y].choose(random).unwrap()),
            _ => self.click(a),
        }
        if self.context.text_edit_focused() {
            self.enter(TYPED.choose(random).unwrap());
        }
    }
}

#[test]
fn no_use_of_a_page_panics_and_undo_takes_it_all_back() {
    let scale = std::env::var("WIREPLAY_SCALE").map_or(1, |scale| scale.parse().unwrap());
    let (games, mut edits) = (Vec::from_iter(shipped_games()), 0);
    let pages = Vec::from_iter([None].into_iter().chain((0..pages::all().len()).map(Some)));
    let mut tried = HashSet::new();
    for round in 0..scale {
        // The first round has the platformer, which has a little of everything.
        let files = &games[(round + 4) % games.len()];
        let (mut app, mut random) =
            (Harness::with_copy_of(files), Xoshiro256PlusPlus::seed_from_u64(round as u64));
        for &page in &pages {
            println!("round {round}, page {page:?}");
            app.key(Modifiers::NONE, Key::Escape);
            app.run(Command::OpenPage(page));
            app.send([]);
            (0..20).for_each(|_| app.use_at_random(&mut tried, &mut random));
        }
        let workspace = &mut app.editor.project.workspace;
        edits += std::iter::from_fn(|| workspace.undo()).count();
        assert!(workspace.changes().is_empty());
    }
    assert!(edits >= 5, "{edits}");
}
