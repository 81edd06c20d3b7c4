//! The expressions that a script checks, and what it says when one is false.

use std::sync::Arc;

use super::Script;
use crate::base::words::quoted;
use crate::base::{
    Diagnostic, Diagnostics, GraphId, IS_WEB_PLAYER, ObjectId, Problem, Report, Sources, Span,
    Type, Value,
};
use crate::content::format::Spanned;
use crate::game::{Game, Play};
use crate::lang::check::{Graph, Returned, Snippets};
use crate::lang::compile::compile;
use crate::lang::program::Program;

/// A boolean expression that can be tested between any two steps, without the game noticing.
#[derive(Clone)]
pub struct Condition {
    pub program: Arc<Program>,
    pub function: GraphId,
    pub text: Spanned<String>,
    /// Whether its program looks for objects, which brings the spatial index up to date.
    searches: bool,
}

/// What the `expect` of a `call` sees.
#[derive(Clone, Copy, Default)]
pub(super) struct Answer<'a> {
    pub returned: Option<Returned<'a>>,
    pub this: Option<ObjectId>,
    pub outputs: &'a [Value],
}

impl Condition {
    /// Messages call the expression's file `name`.
    pub fn parse(game: &Game, name: &str, expression: &str) -> Result<Condition, Report> {
        let (mut sources, mut diagnostics) =
            (game.program(false).sources.clone(), Diagnostics::default());
        let written = serde_json::Value::from(expression).to_string();
        let span = Span::new(sources.add(name.into(), written.clone()), 0..written.len());
        let text = Spanned { value: expression.to_string(), span };
        let condition = Self::all(&[text], game, &sources, &mut diagnostics).pop();
        condition.ok_or_else(|| Report::new(diagnostics, &sources))
    }

    /// Gives none once there is any error.
    pub(super) fn all(
        texts: &[Spanned<String>],
        game: &Game,
        sources: &Sources,
        diagnostics: &mut Diagnostics,
    ) -> Vec<Condition> {
        let mut snippets = Snippets::new(game.vocabulary(), sources, diagnostics);
        let functions =
            Vec::from_iter(texts.iter().map(|text| snippets.expression(text, &Type::Boolean)));
        let graphs = snippets.finish(&game.program(false).graphs);
        let searches = (graphs.iter().flat_map(|graph| graph.model.node_weights()))
            .any(|vertex| vertex.operation.native().is_some_and(|node| node.reads_places));
        let Some(program) = lower(graphs, game, sources, diagnostics) else { return Vec::new() };
        let condition = |(function, text): (GraphId, &Spanned<String>)| Condition {
            program: Arc::clone(&program),
            function,
            text: text.clone(),
            searches,
        };
        functions.into_iter().zip(texts).map(condition).collect()
    }

    /// Gives nothing for a run error, which the play does not count.
    pub fn holds(&self, play: &mut Play) -> Option<bool> {
        let peek = |play: &mut Play| play.peek(&self.program, self.function);
        let value = if self.searches { play.with_spare_index(peek) } else { peek(play) };
        value.map(|value| value == Value::Boolean(true))
    }
}

/// Compiles a script's expressions, unless they or anything before them has an error.
pub(super) fn lower(
    graphs: Vec<Graph>,
    game: &Game,
    sources: &Sources,
    diagnostics: &mut Diagnostics,
) -> Option<Arc<Program>> {
    // Probes count the nodes of the Functions that they call, for coverage.
    let has_probes = !IS_WEB_PLAYER && graphs.iter().any(|graph| graph.original.is_some());
    let program = (!diagnostics.has_errors())
        .then(|| compile(graphs.into(), sources.clone(), game.catalog(), has_probes, diagnostics));
    program.filter(|_| !diagnostics.has_errors()).map(Arc::new)
}

impl Script {
    pub(crate) fn always(&self) -> &[Condition] {
        &self.always
    }

    /// Fails with the first of its `always` that does not hold now.
    pub(crate) fn check_always(&self, play: &mut Play) -> Result<(), Box<Problem>> {
        for condition @ Condition { program, function, text, .. } in self.always() {
            let (holds, step) = (condition.holds(play), play.steps());
            let failure = match holds {
                Some(true) => continue,
                Some(false) => {
                    let message = format!(
                        "expected {} always, but it is false after step {step}",
                        quoted(text)
                    );
                    self.explained(message, text, Answer::default(), play)
                }
                None => {
                    // This time the run error counts, and so it is shown.
                    play.evaluate(program, *function);
                    unanswered(text, step)
                }
            };
            return Err(self.problem(failure));
        }
        Ok(())
    }

    /// An error at an expression that is false, with the values of its parts.
    pub(super) fn explained(
        &self,
        message: String,
        text: &Spanned<String>,
        Answer { returned, this, outputs }: Answer,
        play: &mut Play,
    ) -> Diagnostic {
        let (game, sources) = (&self.game, &self.program.sources);
        let mut diagnostic = Diagnostic::error(text.span, message);
        for part in Snippets::telling_parts(text) {
            let mut diagnostics = Diagnostics::default();
            let mut snippets = Snippets::new(game.vocabulary(), sources, &mut diagnostics);
            let written = Spanned { value: part.into(), span: text.span };
            let function = snippets.expression_after(returned, &written, &Type::Any);
            let graphs = snippets.finish(&game.program(false).graphs);
            let value = lower(graphs, game, sources, &mut diagnostics)
                .and_then(|program| play.peek_on(&program, function, this, outputs.into()));
            if let Some(value) = value {
                diagnostic.note(format!("{} is {}", quoted(part), play.world().show(&value)));
            }
        }
        diagnostic
    }

    pub(super) fn problem(&self, diagnostic: Diagnostic) -> Box<Problem> {
        Box::new(Problem::new(diagnostic, &self.program.sources))
    }
}

/// The error at an expression that has given a run error.
pub(super) fn unanswered(text: &Spanned<String>, step: u64) -> Diagnostic {
    let message = format!("{} could not be evaluated after step {step}", quoted(text));
    Diagnostic::error(text.span, message)
}
