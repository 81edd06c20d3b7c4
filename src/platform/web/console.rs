//! Runs the scripts that an author gives to `wireplay.replay` and `wireplay.run` in the browser's console.

use serde::Deserialize;
use serde_json::json;

use super::page;
use crate::game::Play;
use crate::game::script::{Progress, Runner, Script};
use crate::world::Effect;

#[derive(Deserialize)]
struct Request {
    script: String,
    /// Whether it has a play of its own, and not the one on the screen.
    is_replay: bool,
}

/// Gives the effects that the script has had on the play that is shown, apart from what it printed.
pub fn serve(shown: &mut Play) -> Vec<Effect> {
    let mut effects = Vec::new();
    let Some(request) = page::poll("takeScript") else { return effects };
    let outcome = serde_json::from_slice(&request)
        .map_err(|error| error.to_string())
        .and_then(|request| run(&request, shown, &mut effects));
    page::tell(
        "answerScript",
        &outcome.unwrap_or_else(|error| json!({ "error": error })).to_string(),
    );
    effects
}

fn run(
    request: &Request,
    shown: &mut Play,
    effects: &mut Vec<Effect>,
) -> Result<serde_json::Value, String> {
    let game = shown.game();
    let script =
        Script::parse(game, "script", &request.script).map_err(|report| report.to_string())?;
    let mut own =
        request.is_replay.then(|| Play::new(game, script.seed(), script.saves.clone(), None));
    let play = own.as_mut().unwrap_or(shown);
    let (mut runner, mut printed) = (Runner::new(script), String::new());
    loop {
        let progress = runner.advance(play).map_err(|problem| problem.to_string())?;
        for effect in play.take_effects() {
            match effect {
                Effect::Log(lines) => printed += &lines,
                _ => effects.extend((!request.is_replay).then_some(effect)),
            }
        }
        if progress == Progress::Finished {
            let checksum = format!("{:08x}", play.world().checksum());
            return Ok(json!({ "steps": play.steps(), "checksum": checksum, "printed": printed }));
        }
    }
}
