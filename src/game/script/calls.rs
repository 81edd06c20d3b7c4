//! A script's `call`.

use super::conditions::{Answer, unanswered};
use super::{Check, Script};
use crate::base::words::{count, quoted};
use crate::base::{Diagnostic, GraphId, Id, ObjectId, STEPS_PER_SECOND, Type, Value};
use crate::content::format::{CommandEntry, Spanned};
use crate::game::Play;
use crate::lang::check::{Returned, Snippets};
use crate::lang::vm::Call;

/// How long a Function may wait if its call does not say: ten minutes.
const LONGEST_WAIT: u64 = 10 * 60 * STEPS_PER_SECOND as u64;

#[derive(Debug)]
pub struct CallCommand {
    name: Spanned<String>,
    /// Among the game's graphs. The other ids are among the script's.
    function: GraphId,
    on: Option<GraphId>,
    args: GraphId,
    within: u64,
    expect: Option<Check>,
}

impl CallCommand {
    pub fn read(entry: &CommandEntry, snippets: &mut Snippets) -> Option<Self> {
        let name = entry.call.as_ref()?;
        let on = entry.on.as_ref().map(|on| snippets.input(on, &Type::Object));
        let (function, args) = snippets.call_inputs(name, entry.args.as_deref())?;
        let returned = Some(Returned { function: name, has_self: on.is_some() });
        let expect = entry.expect.as_ref().map(|text| Check {
            condition: snippets.expression_after(returned, text, &Type::Boolean),
            text: text.clone(),
        });
        let within = entry.within.as_ref().map_or(LONGEST_WAIT, |within| within.value);
        Some(Self { name: name.clone(), function, on, args, within, expect })
    }

    /// Runs the Function until it returns or waits, and gives its `self`.
    pub fn start(&self, script: &Script, play: &mut Play) -> Result<Option<ObjectId>, Diagnostic> {
        let mut value = |function| play.evaluate(&script.program, function);
        let (on, args) = (self.on.map(&mut value), value(self.args));
        let (Some(args), None | Some(Some(_))) = (args, &on) else {
            return Err(self.error("was not called, because of a run error in this entry"));
        };
        let this = on.flatten().and_then(|on| on.first()?.as_object());
        if self.on.is_some() && !this.is_some_and(|this| play.world().objects.exists(this)) {
            let step = play.steps();
            return Err(self.error(&format!("has no object to run on after step {step}")));
        }
        play.call(self.function, this, args);
        Ok(this)
    }

    /// Says whether the Function is still waiting, after so many steps. If it has returned, checks its outputs.
    pub fn is_waiting(
        &self,
        script: &Script,
        this: Option<ObjectId>,
        steps_taken: u64,
        play: &mut Play,
    ) -> Result<bool, Diagnostic> {
        let step = play.steps();
        let outputs = match play.state().call() {
            Some(Call::Waiting(_)) if play.world().scenes.has_quit => {
                Err(self.error(&format!("was still waiting when the game quit, in step {step}")))
            }
            Some(Call::Waiting(_)) if steps_taken < self.within => return Ok(true),
            Some(Call::Waiting(_)) => {
                let steps = count(self.within as usize, "step");
                let mut error =
                    self.error(&format!("is still waiting after {steps}, in step {step}"));
                error.help("`within` gives the most steps that a call may take");
                Err(error)
            }
            Some(Call::Returned(outputs)) => Ok(outputs.clone()),
            Some(Call::Failed) => {
                let mut error = self.error(&format!("ended in a run error, in step {step}"));
                if self.on.is_none() && self.needs_self(script) {
                    error.help("it uses `self`, so name its object with `on`");
                }
                Err(error)
            }
            None => {
                let mut error = self.error(&format!("was dropped as it waited, in step {step}"));
                error.note("its object was destroyed, or the game restarted");
                Err(error)
            }
        };
        play.end_call(self.function, outputs.as_deref().ok());
        let outputs = outputs?;
        let Some(Check { condition, text }) = &self.expect else { return Ok(false) };
        let answer = play.evaluate_on(&script.program, *condition, this, outputs.clone());
        match answer.as_deref() {
            Some([Value::Boolean(true)]) => Ok(false),
            Some(_) => {
                let (name, expected) = (quoted(&self.name), quoted(text));
                let message = format!(
                    "expected {expected} when {name} returned in step {step}, but it is false"
                );
                let returned = Some(Returned { function: &self.name, has_self: self.on.is_some() });
                Err(script.explained(
                    message,
                    text,
                    Answer { returned, this, outputs: &outputs },
                    play,
                ))
            }
            None => Err(unanswered(text, step)),
        }
    }

    fn needs_self(&self, script: &Script) -> bool {
        let graph = &script.game.program(false).graphs[self.function.index()];
        graph.data_vertices().any(|vertex| graph.is_this(vertex))
    }

    fn error(&self, what: &str) -> Diagnostic {
        Diagnostic::error(self.name.span, format!("{} {what}", quoted(&self.name)))
    }
}
