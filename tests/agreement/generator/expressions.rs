//! Expressions of a given type, with only the brackets that precedence needs.

use super::declarations::{
    COLUMNS, KINDS, PLACEMENTS, has_port_literals, item_type, literal, number,
};
use super::signatures::SIGNATURES;
use super::{Builder, Scope, Type};

pub const COMPARISONS: [&str; 6] = ["==", "!=", "<", "<=", ">", ">="];

pub struct Expression {
    pub text: String,
    /// How tightly it holds together, from 0 for `?:`.
    tightness: u8,
}

const SIGNED: u8 = 7;
const WHOLE: u8 = 8;

fn whole(text: String) -> Expression {
    Expression { text, tightness: WHOLE }
}

fn binary(a: Expression, op: &str, b: Expression) -> Expression {
    let tightness = match op {
        "||" => 1,
        "&&" => 2,
        "==" | "!=" => 3,
        "+" | "-" => 5,
        "*" | "/" | "%" => 6,
        _ => 4,
    };
    Expression {
        text: format!("{} {op} {}", a.at_least(tightness), b.at_least(tightness + 1)),
        tightness,
    }
}

impl Expression {
    fn at_least(self, tightness: u8) -> String {
        if self.tightness < tightness { format!("({})", self.text) } else { self.text }
    }
}

impl Builder<'_> {
    /// An expression that any operator can stand beside.
    pub(super) fn operand(&mut self, scope: &mut Scope, ty: Type, depth: usize) -> String {
        self.expression(scope, ty, depth).at_least(SIGNED)
    }

    pub(super) fn expression(&mut self, scope: &mut Scope, ty: Type, depth: usize) -> Expression {
        let Some(depth) = depth.checked_sub(1).filter(|_| self.dice.percent(85)) else {
            return self.leaf(scope, ty);
        };
        match self.dice.below(25) {
            20 | 21 if let Some(call) = self.pure_call(scope, ty, depth) => whole(call),
            22 if let Some(part) = self.part_of_a_value(scope, ty, depth) => whole(part),
            23 => whole(self.chosen(scope, ty, depth)),
            0 => {
                let condition = self.expression(scope, "boolean", depth).at_least(1);
                let [a, b] = [(); 2].map(|()| self.expression(scope, ty, depth).text);
                Expression { text: format!("{condition} ? {a} : {b}"), tightness: 0 }
            }
            1..4 => whole(self.place(scope, ty, depth + 1, false)),
            4 => whole(format!("{}.value", self.data_node(scope, ty, depth))),
            5 if let Some((column, _)) = self.dice.pick_if(COLUMNS, |it| it.1 == ty) => {
                whole(format!("data('Stock', {}, '{column}')", self.row(scope)))
            }
            6..9 if let Some((name, ports)) = self.signature(ty) => {
                let inputs: Vec<_> =
                    ports.iter().map(|(_, ty)| self.expression(scope, ty, depth).text).collect();
                whole(format!("{name}({})", inputs.join(", ")))
            }
            _ => match ty {
                "number" => self.arithmetic(scope, depth),
                "boolean" => self.condition(scope, depth),
                _ => self.composite(scope, ty, depth),
            },
        }
    }

    fn leaf(&mut self, scope: &mut Scope, ty: Type) -> Expression {
        whole(match (self.dice.below(20), ty) {
            (0..5, _)
                if let Some((output, _)) = self.dice.pick_if(&scope.outputs, |it| it.1 == ty) =>
            {
                output
            }
            (5..8, _)
                if let Some((id, _)) = self.dice.pick_if(&scope.data_nodes, |it| it.1 == ty) =>
            {
                format!("{id}.value")
            }
            (5..8, _) if let Some((port, _)) = self.dice.pick_if(&scope.ports, |it| it.1 == ty) => {
                port
            }
            (8, "number") if scope.is_in_loop => "local.index".into(),
            (9..14, "number") => {
                return Expression { text: format!("{:?}", number(self.dice)), tightness: SIGNED };
            }
            (9..12, "boolean" | "text") => literal(self.dice, ty).to_string(),
            (8..13, "object") => "self".into(),
            (13..16, "object") => format!("placed('{}')", self.dice.pick(&PLACEMENTS)),
            (14..18, "vector") => "self.transform.position".into(),
            (18.., _) => self.place(scope, ty, 1, false),
            _ => self.place(scope, ty, 0, false),
        })
    }

    /// By chance, from a table or from a colour.
    pub(super) fn chosen(&mut self, scope: &mut Scope, ty: Type, depth: usize) -> String {
        match (self.dice.below(4), ty) {
            (0 | 1, "number") => {
                let color = format!("rgb({}, 7.5, 300)", self.operand(scope, ty, depth));
                let channel = self.dice.pick(&["red", "red", "green", "blue", "alpha"]);
                self.dice.pick(&[
                    format!("{color}.{channel}"),
                    format!("color_channel({color}, '{channel}')"),
                ])
            }
            (0 | 1, "boolean") => format!("has_row('Stock', {})", self.row(scope)),
            (2, "boolean") => format!("chance({} / 4)", self.operand(scope, "number", depth)),
            (0 | 1, "text") => format!("row_name('Stock', {})", self.index(scope, depth)),
            (0 | 1, _) if let Some(item) = item_type(ty) => {
                let count = self.dice.pick(&["2", "2.5", "random(2, 3)"]);
                format!("filled({count}, {})", self.operand(scope, item, depth))
            }
            _ => {
                let [a, b] = [(); 2].map(|()| self.operand(scope, ty, depth));
                let weight = if self.dares() {
                    self.operand(scope, "number", depth)
                } else {
                    self.index(scope, 0)
                };
                self.dice.pick(&[
                    format!("pick([{a}, {b}])"),
                    format!("pick([{a}, {b}], [{weight}, 1.5])"),
                ])
            }
        }
    }

    fn arithmetic(&mut self, scope: &mut Scope, depth: usize) -> Expression {
        let a = self.expression(scope, "number", depth);
        match self.dice.below(20) {
            0 => Expression { text: format!("-{}", a.at_least(WHOLE)), tightness: SIGNED },
            1 if self.dares() => {
                whole(format!("{}{})", self.dice.pick(&["sqrt(", "random(1, "]), a.text))
            }
            1 => whole(format!("sqrt(abs({}))", a.text)),
            2 => binary(whole("random(-2, 6)".into()), "+", a),
            3 => whole(format!("dataFind('Stock', 'cost', {})", a.text)),
            4..6 => {
                // One node that is read twice, which only its random draws can tell from two.
                let shared = format!("{}.value", self.data_node(scope, "number", depth + 1));
                binary(binary(whole(shared.clone()), "*", a), "+", whole(shared))
            }
            6..10 => {
                let divisor = match self.dice.below(3) {
                    0 if self.dares() => whole("(step() % 3)".into()),
                    _ if self.dares() => self.expression(scope, "number", depth),
                    0 => whole(format!("max({}, 2)", self.expression(scope, "number", depth).text)),
                    _ => whole(self.dice.pick(&["2", "3", "7", "2.5", "-3"]).into()),
                };
                binary(a, self.dice.pick(&["/", "%", "%"]), divisor)
            }
            _ => binary(
                a,
                self.dice.pick(&["+", "+", "-", "-", "*"]),
                self.expression(scope, "number", depth),
            ),
        }
    }

    pub(super) fn compared_type(&mut self) -> Type {
        if self.dice.percent(60) { "number" } else { self.any_type() }
    }

    fn condition(&mut self, scope: &mut Scope, depth: usize) -> Expression {
        match self.dice.below(20) {
            0 | 1 => Expression {
                text: format!("!{}", self.operand(scope, "boolean", depth)),
                tightness: SIGNED,
            },
            2 => whole(format!("cooldown_ready('rest', {})", self.operand(scope, "object", depth))),
            3 => binary(self.expression(scope, "object", depth), "!=", whole("none".into())),
            4..9 => {
                let [a, b] = [(); 2].map(|()| self.expression(scope, "boolean", depth + 1));
                binary(a, self.dice.pick(&["&&", "||"]), b)
            }
            _ => {
                let ty = self.compared_type();
                let [a, b] = [(); 2].map(|()| self.expression(scope, ty, depth));
                binary(a, self.dice.pick(&COMPARISONS[..if ty == "number" { 6 } else { 2 }]), b)
            }
        }
    }

    fn composite(&mut self, scope: &mut Scope, ty: Type, depth: usize) -> Expression {
        let cut = self.dice.pick(&["0, 2", "-2", "0, -1", "1, 9", "-3, 3"]);
        match (ty, item_type(ty)) {
            ("vector", _) => {
                let op = self.dice.pick(&["+", "-", "*", "*", "/", "%"]);
                let b = match op {
                    "+" | "-" => self.expression(scope, ty, depth),
                    _ if op == "*" || self.dares() => {
                        let ty = self.dice.pick(&["number", "vector"]);
                        self.expression(scope, ty, depth)
                    }
                    _ => whole("3".into()),
                };
                binary(self.expression(scope, ty, depth), op, b)
            }
            ("text", _) => {
                let other = self.any_type();
                let (a, b) = (self.operand(scope, ty, depth), self.operand(scope, other, depth));
                whole(format!("text_slice(text({a}, {b}), {})", self.dice.pick(&[cut, "-12"])))
            }
            (_, None) if !has_port_literals(ty) => whole(self.keyed_value(scope, ty, depth)),
            (_, Some("object")) if self.dice.percent(40) => {
                whole(format!("objects_of('{}')", self.dice.pick(&KINDS)))
            }
            (_, Some(_)) if self.dice.percent(30) => {
                whole(format!("slice({}, {cut})", self.operand(scope, ty, depth)))
            }
            (_, Some(item)) => {
                let items: Vec<_> = (0..self.dice.between(2, 3))
                    .map(|_| self.expression(scope, item, depth).text)
                    .collect();
                whole(format!("[{}]", items.join(", ")))
            }
            _ => whole(self.place(scope, ty, depth + 1, false)),
        }
    }

    /// A data node that gives the type, and its ports.
    pub(super) fn signature(
        &mut self,
        ty: Type,
    ) -> Option<(&'static str, Vec<(&'static str, Type)>)> {
        if self.dice.percent(if item_type(ty).is_some() { 45 } else { 20 })
            && let Some(found) = self.map_signature(ty)
        {
            return Some(found);
        }
        let gives = |result: Type| result == ty || (result == "list<T>" && item_type(ty).is_some());
        let all: Vec<_> = SIGNATURES.iter().collect();
        let signature = self.dice.pick_if(&all, |signature| gives(signature.result))?;
        let list = match signature.result {
            "list<T>" => ty,
            _ => self.dice.pick_if(&self.declared.globals, |(_, ty)| item_type(ty).is_some())?.1,
        };
        let ports = signature.ports.iter().map(|&(port, ty)| match ty {
            "T" => (port, item_type(list).unwrap()),
            "list<T>" => (port, list),
            "any" => (port, self.any_type()),
            _ => (port, ty),
        });
        Some((signature.name, ports.collect()))
    }
}
