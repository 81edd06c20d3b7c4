//! The web player: an exported game in a canvas. Its page is in `assets/web/`.
//!
//! It never knows about a file system.

mod console;
mod saves;
mod sound;
mod visit;

use macroquad::input::simulate_mouse_with_touch;
use macroquad::window::next_frame;

use super::page;
use crate::content::bundle;
use crate::game::Game;
use crate::platform::window::{App, Player, configuration};
use crate::world::{ChosenPicture, Input};
use visit::Visit;

/// The page calls this once it has the game's files.
#[expect(unsafe_code, reason = "the page finds this function by its name")]
#[unsafe(no_mangle)]
extern "C" fn wireplay_start() {
    report_panics();
    let Some(files) = page::poll("game").and_then(|bytes| bundle::unpack(&bytes)) else {
        return page::tell("fail", "Its file game.bin is damaged or incomplete.");
    };
    crate::base::Map::seed_hashes(crate::platform::window::now().as_nanos() as u64);
    match Game::load(&files) {
        Ok(game) => macroquad::Window::from_config(configuration(Default::default()), run(game)),
        Err(report) => page::tell("fail", &report.to_string()),
    }
}

fn report_panics() {
    std::panic::set_hook(Box::new(|panic| page::tell("fail", &panic.to_string())));
}

async fn run(game: Game) {
    // miniquad has put a hook of its own in place of ours.
    report_panics();
    simulate_mouse_with_touch(false);
    let (mut visit, mut player) = (Visit::new(&game), Player::new());
    page::tell("started", "");
    loop {
        player.clock.wait_for_step();
        let picture = page::poll("takePicture").map(|file| ChosenPicture::decode(&file));
        if !player.frame(&mut visit, picture.map(Input::Picture)) {
            break;
        }
        if page::poll("isLeaving").is_some() {
            visit.write_saves();
        }
        if visit.take_picture_request() {
            page::tell("choosePicture", "");
        }
        next_frame().await;
    }
    visit.finish();
}
