//! Translates the blocks that do things.

use std::collections::BTreeSet;

use serde_json::{Value as Json, json};

use super::graph::Writer;
use super::operators::{remainder, sum};
use super::term::{Sort, Term};
use super::values::{datum, me, read_datum, to_number};
use super::xml::{Block, Flaw};
use crate::base::arithmetic::round_half_up;
use crate::base::{Datum, Value};
use crate::world::Turns;

/// The ids of the actions that a block has become, which run one after another.
type Actions = Result<Vec<String>, Flaw>;

/// A node about the cell `at`, which is left out if it is `me`.
fn with_cell(mut node: Json, at: &Term) -> Json {
    if !at.is_me() {
        node["at"] = at.input();
    }
    node
}

impl Writer<'_> {
    /// Gives the id of a chain's first action. `ends_visit` says that nothing runs after the chain.
    pub fn chain(&mut self, blocks: &[Block], ends_visit: bool) -> Result<Option<String>, Flaw> {
        let last = blocks.iter().rposition(|block| block.ty() != "comment" && !block.is_idle());
        let mut actions = Vec::new();
        for (position, &block) in blocks.iter().enumerate() {
            block.remark().into_iter().for_each(|remark| self.note(remark));
            actions.extend(self.statement(block, ends_visit && Some(position) == last)?);
        }
        for pair in actions.windows(2) {
            self.wire(&pair[0], "next", Some(pair[1].clone()));
        }
        Ok(actions.into_iter().next())
    }

    /// Adds an action with a chain in one of its outputs.
    fn around(
        &mut self,
        word: &'static str,
        node: Json,
        output: &str,
        blocks: &[Block],
        ends_visit: bool,
    ) -> Actions {
        let id = self.action(word, node);
        let first = self.chain(blocks, ends_visit)?;
        self.wire(&id, output, first);
        Ok(vec![id])
    }

    fn statement(&mut self, block: Block, ends_visit: bool) -> Actions {
        self.make_room(1, block)?;
        let (word, node) = match block.ty() {
            "comment" => {
                self.note(block.field("COMMENT").unwrap_or_default());
                return Ok(Vec::new());
            }
            _ if block.is_idle() => return Ok(Vec::new()),
            "if" | "controls_if" => return self.branches(block, ends_visit),
            "move" => return self.move_me(block, ends_visit),
            "repeat" => return self.repeat(block),
            "in_a_random" | "for_all" | "rotated_by" => {
                return self.transformation(block, ends_visit);
            }
            "every_n_frames" => {
                let condition =
                    Term::call(Sort::Boolean, "every_n_frames", &[&self.number(block, "NUMBER")?]);
                let node = json!({ "type": "branch", "condition": condition.expression() });
                return self.around(
                    "every",
                    node,
                    "true",
                    &block.statements("STATEMENT"),
                    ends_visit,
                );
            }
            "after" => {
                let node = json!({ "type": "end_of_frame" });
                return self.around("later", node, "body", &block.statements("STATEMENT"), true);
            }
            "swap" => {
                let (a, b) = (self.vector(block, "A")?, self.vector(block, "B")?);
                ("swap", json!({ "type": "swap_cells", "a": a.input(), "b": b.input() }))
            }
            "clone" => {
                let to = self.vector(block, "DIRECTION")?;
                ("copy", json!({ "type": "copy_cell", "to": to.input() }))
            }
            "change_into" => {
                let (at, element) =
                    (self.vector(block, "CELL")?, self.one_member(block, "ELEMENT")?);
                self.change_into(&at, element)
            }
            "set_r_cell"
            | "set_r_cell_short"
            | "set_r_cell_flexible"
            | "set_r_cell_flexible_hue_fix" => self.set(block)?,
            "modify_r" | "modify_r_cell_flexible" | "modify_r_cell_flexible_hue_fix" => {
                self.increase(block)?
            }
            _ => return Err(block.flaw("this is not one of Sandspiel Studio's statement blocks")),
        };
        Ok(vec![self.action(word, node)])
    }

    fn branches(&mut self, block: Block, ends_visit: bool) -> Actions {
        let sockets: Vec<(String, String)> = if block.ty() == "if" {
            let ids = block.mutation("elseIds").unwrap_or_default().split(',').map(str::trim);
            let others = ids
                .filter(|id| !id.is_empty())
                .map(|id| (format!("ELSE_CONDITION{id}"), format!("THEN{id}")));
            [("CONDITION".into(), "THEN".into())].into_iter().chain(others).collect()
        } else {
            let tested =
                (0..=block.count("elseif", 0)?).map(|at| (format!("IF{at}"), format!("DO{at}")));
            let has_else = block.count("else", 0)? > 0;
            tested.chain(has_else.then(|| ("ELSE_CONDITION".into(), "ELSE".into()))).collect()
        };
        if self.make_room(sockets.len(), block)? > Block::MOST_PARTS + 2 {
            return Err(block.flaw(format!("it has more than {} branches", Block::MOST_PARTS)));
        }
        if sockets.iter().collect::<BTreeSet<_>>().len() < sockets.len() {
            return Err(block.flaw("its elseIds name a branch twice"));
        }
        let mut tests: Vec<String> = Vec::new();
        for (socket, body) in sockets {
            let is_plain_else = socket.starts_with("ELSE_") && !block.has_socket(&socket);
            let condition =
                if is_plain_else { Term::constant(true) } else { self.condition(block, &socket)? };
            let (body, previous) = (block.statements(&body), tests.last().cloned());
            if let Some(previous) =
                previous.as_ref().filter(|_| condition.constant == Some(Value::Boolean(true)))
            {
                let first = self.chain(&body, ends_visit)?;
                self.wire(previous, "false", first);
                break;
            }
            let node = json!({ "type": "branch", "condition": condition.expression() });
            tests.extend(self.around("test", node, "true", &body, ends_visit)?);
            previous
                .into_iter()
                .for_each(|previous| self.wire(&previous, "false", tests.last().cloned()));
        }
        tests.truncate(1);
        Ok(tests)
    }

    /// Where `me` goes matters only if something runs afterwards.
    fn move_me(&mut self, block: Block, ends_visit: bool) -> Actions {
        let with = self.vector(block, "DIRECTION")?;
        if ends_visit {
            return Ok(vec![self.action("swap", json!({ "type": "swap", "with": with.input() }))]);
        }
        let swap = self
            .action("swap", json!({ "type": "swap_cells", "a": me().input(), "b": with.input() }));
        let position =
            sum(&Term::call(Sort::Vector, "cell_position", &[]), &self.vector(block, "DIRECTION")?);
        self.note("As in Sandspiel Studio: the vector is worked out again, is not transformed, and does not wrap.");
        Ok(vec![
            swap,
            self.action("follow", json!({ "type": "set_me", "position": position.expression() })),
        ])
    }

    /// The engine rounds the count, and works it out again before each pass.
    fn repeat(&mut self, block: Block) -> Actions {
        let (times, body) = (self.number(block, "NUMBER")?, block.statements("STATEMENT"));
        if let Some(times) = times.number() {
            let node =
                json!({ "type": "repeat", "times": Term::constant(round_half_up(times)).input() });
            return self.around("repeat", node, "body", &body, false);
        }
        let passes = self.local("passes");
        let begun = Term::atom(Sort::Number, passes.clone(), &[]);
        let goes_on = match times.may_have_fraction {
            true => Term::test(&sum(&begun, &Term::constant(0.5)), "<=", &times),
            false => Term::test(&begun, "<", &times),
        };
        let reset =
            self.action("reset", json!({ "type": "set_variable", "variable": passes, "value": 0 }));
        let repeat =
            self.action("repeat", json!({ "type": "while", "condition": goes_on.expression() }));
        let count = json!({ "type": "set_variable", "variable": passes, "op": "+=", "value": 1 });
        let count = self.around("count", count, "next", &body, false)?;
        self.wire(&repeat, "body", count.into_iter().next());
        Ok(vec![reset, repeat])
    }

    fn transformation(&mut self, block: Block, ends_visit: bool) -> Actions {
        const OPTIONS: [&str; 4] =
            ["ROTATION", "REFLECTION", "HORIZONTAL_REFLECTION", "VERTICAL_REFLECTION"];
        let over = |ty: &str| {
            let turns = Turns::NAMES[block.choice("NAME", &OPTIONS)?];
            Ok(json!({ "type": ty, "transformation": turns }))
        };
        let (word, node, body) = match block.ty() {
            "in_a_random" => ("turn", over("in_a_random")?, "NAME"),
            "for_all" => ("each", over("for_each_transformation")?, "NAME"),
            _ => {
                let steps = self.number(block, "NUMBER")?;
                ("turn", json!({ "type": "rotated_by", "steps": steps.input() }), "BODY")
            }
        };
        let was_transformed = std::mem::replace(&mut self.is_transformed, true);
        let ends_visit = ends_visit && block.ty() != "for_all";
        let actions = self.around(word, node, "body", &block.statements(body), ends_visit);
        self.is_transformed = was_transformed;
        actions
    }

    /// An element or a number; of a group, a random member.
    fn one_member(&mut self, block: Block, socket: &str) -> Result<Term, Flaw> {
        let mut members = self.members(block, socket)?;
        if members.len() <= 1 {
            return members
                .pop()
                .ok_or_else(|| block.flaw(format!("its {socket} is an empty group")));
        }
        if members.iter().any(|member| member.sort == Sort::Number) {
            members = members.into_iter().map(to_number).collect();
        }
        Ok(Term::call(members[0].sort, "pick", &[&Term::list(&members)]).random())
    }

    fn change_into(&mut self, at: &Term, element: Term) -> (&'static str, Json) {
        let element = self.to_element(element).input();
        let node = json!({ "type": "change_into", "element": element, "if_same": "keep" });
        ("change", with_cell(node, at))
    }

    fn set(&mut self, block: Block) -> Result<(&'static str, Json), Flaw> {
        let (datum, at) = (datum(block)?, self.data_cell(block)?);
        let value = self.one_member(block, "VALUE")?;
        Ok(match (datum, block.ty()) {
            (Datum::Type, "set_r_cell") => self.change_into(&at, value),
            _ => ("set", self.write(block, datum, &at, to_number(value))),
        })
    }

    fn increase(&mut self, block: Block) -> Result<(&'static str, Json), Flaw> {
        let (datum, at, by) = (datum(block)?, self.data_cell(block)?, self.number(block, "VALUE")?);
        let is_one_cell = !(at.is_random || (self.is_transformed && at.may_have_fraction));
        if is_one_cell && matches!(datum, Datum::Fade | Datum::Extra) {
            let node = json!({ "type": "increase_cell_data", "data": Datum::NAMES[datum as usize], "by": by.input() });
            return Ok(("increase", with_cell(node, &at)));
        }
        // The engine works the cell out once to read it, and again to write it.
        let read_at = self.data_cell(block)?;
        let value = sum(&read_datum(datum, &self.for_reading(read_at)), &by);
        Ok(match datum {
            Datum::Type => self.change_into(&at, value),
            _ => ("increase", self.write(block, datum, &at, value)),
        })
    }

    fn write(&mut self, block: Block, datum: Datum, at: &Term, value: Term) -> Json {
        let wraps = block.ty().ends_with("_hue_fix");
        let value = if datum == Datum::Hue { self.hue(value, wraps) } else { value };
        let data = Datum::NAMES[datum as usize];
        with_cell(json!({ "type": "set_cell_data", "data": data, "value": value.input() }), at)
    }

    /// The engine has no hue 100, and its legacy blocks store 0 for any hue that would wrap.
    fn hue(&mut self, hue: Term, wraps: bool) -> Term {
        let [zero, whole] = [0.0, 100.0].map(Term::constant);
        match hue.number() {
            Some(number) if !wraps && !(0.0..100.0).contains(&number) => zero,
            known if known.is_some() || (wraps && !hue.may_be_wild) => remainder(&hue, 100.0),
            _ => {
                let hue = self.shared(hue);
                let [is_not_whole, is_over, is_under] =
                    [("!=", &whole), (">", &zero), ("<", &whole)]
                        .map(|(test, bound)| Term::test(&hue, test, bound));
                let is_kept =
                    if wraps { is_not_whole } else { Term::test(&is_over, "&&", &is_under) };
                Term::choice(&is_kept, &hue, &zero)
            }
        }
    }
}
