//! Changing a running game: its variables, and its files.
//!
//! A change in the past keeps the inputs that followed, so that the same play can be tried again.

use serde_json::json;

use super::breakpoints::query;
use super::history::{Act, Edit};
use super::{Debugger, is_same_version};
use crate::base::{ObjectId, Type, Value};
use crate::game::Game;
use crate::lang::vm::watch::{Held, Instance, Poke};
use crate::tools::literals::json_number;
use crate::world::{Variable, Watched, WatchedPart, World};

#[derive(Clone, Debug)]
pub enum Settable {
    World(WatchedPart),
    /// A local, a Function input or a node's output in the stopped flow.
    Held(Held),
}

impl Debugger {
    /// Sets a variable, at the moment that is shown, to the expression or the bare name in `typed`.
    pub fn set(&mut self, target: &Settable, typed: &str) -> Result<(), String> {
        let world = self.world();
        let (name, ty) = self.describe(target)?;
        let (value, expression) = self.value_of(typed, &ty)?;
        let note = format!("set {name} = {expression}");
        let (poke, entry) = match target {
            Settable::Held(held) => (Poke::Register(held.cell, value), None),
            Settable::World(watched) => {
                let refusal = watched.write(&mut world.clone(), value.clone());
                refusal.map_err(|fault| fault.message().to_string())?;
                let set = |variable| json!({ "set": variable, "value": { "expr": expression } });
                let entry = scripts_name(world, watched).map(|variable| set(variable).to_string());
                (Poke::World(watched.clone(), value), entry)
            }
        };
        let (edit, step) = (Edit { poke, note, entry }, self.step());
        match self.stop.as_ref().map(|stop| stop.halt.step_point) {
            Some(step_point @ crate::lang::vm::watch::StepPoint::Probe { .. }) => {
                self.history.keep_only_inputs_after(step);
                self.history.change(step, |tick| tick.pokes.push((step_point, edit)));
                self.forget_from(step);
                self.player.invalidate();
                self.show_again();
                self.catch_up();
            }
            Some(_) => {
                return Err("this flow has ended with an error; step back to before the error to change a value".into());
            }
            None => _ = self.act_now(Act::Set(edit)),
        }
        Ok(())
    }

    /// The entry of a map whose key is the expression or the bare name in `typed`. The map need not have it now.
    pub fn entry_of(&self, map: &WatchedPart, typed: &str) -> Result<WatchedPart, String> {
        let types = map.ty(self.world()).and_then(|ty| ty.entry());
        let [keys, _] = types.ok_or_else(|| format!("{} is not a map", map.name(self.world())))?;
        let mut key = self.value_of(typed, &keys);
        if keys == Type::Any {
            key = key.or_else(|_| self.value_of(typed, &Type::Text));
        }
        Ok(map.child(&key?.0))
    }

    /// What `set` would set it to.
    pub fn value_for(&self, target: &Settable, typed: &str) -> Result<Value, String> {
        Ok(self.value_of(typed, &self.describe(target)?.1)?.0)
    }

    /// Its name and its type.
    fn describe(&self, target: &Settable) -> Result<(String, Type), String> {
        let (name, ty) = match target {
            Settable::World(watched) => (watched.name(self.world()), watched.ty(self.world())),
            Settable::Held(held) => (held.name.clone(), Some(held.ty.clone())),
        };
        let ty = ty.ok_or_else(|| format!("{name} cannot be set here"))?;
        Ok((name, ty))
    }

    /// The value, and the expression that gave it.
    fn value_of(&self, typed: &str, ty: &Type) -> Result<(Value, String), String> {
        let chosen = self.focus.instance.and_then(Instance::object);
        let this = self.stop.as_ref().map_or(chosen, |stop| stop.halt.this);
        let this = this.filter(|&this| self.world().objects.get(this).is_some());
        let read = |text: String| query(self.game(), &text, ty, &[]).map(|it| (it, text));
        let is_named = ty.is_reference() || matches!(ty, Type::Text | Type::Color | Type::Element);
        let (query, text) = read(typed.trim().into()).or_else(|error| match is_named {
            true => read(json!(typed.trim()).to_string()),
            false => Err(error),
        })?;
        Ok((query.ask(self.world(), this)?, text))
    }

    /// Goes on with a new version of the game from the last completed step. Returns what could not be kept.
    pub fn reload(&mut self, game: Game) -> Vec<String> {
        self.latest = game.clone();
        if self.stop.is_some() {
            self.show(self.step().saturating_sub(1).max(self.history.first()), None);
        }
        let chosen = self.focus.instance.and_then(Instance::object);
        let chosen = chosen.map(|object| self.world().printer().object_name(object));
        let notes = self.act_now(Act::Reload(game));
        if let Some(name) = chosen {
            self.focus.instance =
                self.player.play.world().printer().object_named(&name).map(Instance::Object);
        }
        notes
    }

    fn act_now(&mut self, act: Act) -> Vec<String> {
        let step = self.step();
        self.history.keep_only_inputs_after(step);
        self.history.change(step, |tick| tick.acts.push(act.clone()));
        self.forget_from(step + 1);
        let notes = self.player.act(&act);
        self.effects.extend(self.player.play.take_effects());
        self.catch_up();
        notes
    }

    /// Reloads the newest version of the game, if a rewind has gone back to an older one.
    pub(super) fn catch_up(&mut self) {
        if !is_same_version(self.player.play.game(), &self.latest) {
            self.act_now(Act::Reload(self.latest.clone()));
        }
    }
}

/// The variable as a script would write it, if a script can.
fn scripts_name(world: &World, watched: &WatchedPart) -> Option<String> {
    let Watched::Variable(variable) = watched.whole else { return None };
    let owner = |id: ObjectId| match world.catalog.placement(id).and_then(|it| it.name.as_ref()) {
        Some(name) => Some(format!("placed({})", json!(&**name))),
        None => {
            let kind = world.objects.get(id)?.kind;
            let peers = world.objects.matching(|object| object.kind == kind && object.is_in_play());
            let position = peers.iter().position(|&peer| peer == id)?;
            Some(format!("objects_of({})[{position}]", json!(&**world.catalog.kinds.name(kind))))
        }
    };
    let subscript = |key: &Value| {
        let written = match *key {
            Value::Number(number) if number.is_finite() => json_number(number).to_string(),
            Value::Text(ref text) => json!(&**text).to_string(),
            Value::Vector([x, y]) if (x + y).is_finite() => format!("vec({x}, {y})"),
            Value::Kind(kind) => json!(&**world.catalog.kinds.name(kind)).to_string(),
            Value::Element(element) => json!(&*world.catalog.element_name(element)).to_string(),
            Value::Object(id) => owner(id)?,
            _ => return None,
        };
        Some(format!("[{written}]"))
    };
    let whole = match variable {
        Variable::Global(_) => world.printer().variable_name(variable, None),
        Variable::Field(id, _) | Variable::Transform(id, _) => {
            world.printer().variable_name(variable, Some(id)).replacen("self", &owner(id)?, 1)
        }
    };
    Some(whole + &watched.spelled_path(world, subscript)?)
}
