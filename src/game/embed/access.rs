//! Reading a play's variables and sending it events, between steps.

use super::Error;
use crate::base::{ObjectId, Outcome, fail};
use crate::game::Play;
use crate::lang::registry::Signal;
use crate::world::public_value::{Object, Value};
use crate::world::{Catalog, Property, Variable, no_such};

impl Play {
    /// A game variable, by its name with no `$`.
    pub fn variable(&self, name: &str) -> Option<Value> {
        self.exported(Variable::Global(self.world().catalog.globals.find(name)?))
    }

    /// An object's variable, named as after `self.`: `lives`, `health.now` or `transform.position`. A Shared
    /// Variable is named as `@goal`.
    pub fn variable_of(&self, Object(owner): Object, name: &str) -> Option<Value> {
        let catalog = &self.world().catalog;
        self.exported(match name.strip_prefix("transform.") {
            Some(property) => Variable::Transform(owner, Property::named(property)?),
            None if Catalog::can_name_field(name.strip_prefix('@').unwrap_or(name)) => {
                Variable::Field(owner, catalog.fields.find(name)?)
            }
            None => return None,
        })
    }

    /// Whether the game should fill the screen. If your player changes that, queue [`Input::Fullscreen`](crate::Input::Fullscreen).
    pub fn is_fullscreen(&self) -> bool {
        self.world().is_fullscreen()
    }

    fn exported(&self, variable: Variable) -> Option<Value> {
        self.world().read(variable).ok().map(|value| Value::of(&value, self.world().printer()))
    }

    /// The placement with this name, unless it has been destroyed.
    pub fn placed(&self, name: &str) -> Option<Object> {
        let id = ObjectId::placed(*self.world().catalog.placement_names.get(name)?);
        self.world().objects.exists(id).then_some(Object(id))
    }

    /// The objects of a kind that are in play, oldest first.
    pub fn objects_of(&self, kind: &str) -> Vec<Object> {
        let (objects, kind) = (&self.world().objects, self.world().catalog.kinds.find(kind));
        let found = objects.matching(|object| Some(object.kind) == kind && object.is_in_play());
        found.into_iter().map(Object).collect()
    }

    /// Sends an event to `target`, or else to every object. Its flows have run when this returns. A value that is
    /// left out of `args` is empty.
    ///
    /// # Errors
    /// If the game knows no such event, or a value is not one that the event carries.
    pub fn send(
        &mut self,
        event: &str,
        target: Option<Object>,
        args: &[(&str, Value)],
    ) -> Result<(), Error> {
        let values = self.event_values(event, args).map_err(|fault| Error::of(&fault))?;
        if target.is_none_or(|Object(target)| self.world().objects.exists(target)) {
            self.deliver(event, target.map(|Object(target)| target), &values);
        }
        Ok(())
    }

    fn event_values(
        &mut self,
        event: &str,
        args: &[(&str, Value)],
    ) -> Outcome<Vec<crate::base::Value>> {
        let game = self.game().clone();
        let (declared, program) = (&game.catalog().events, game.program(false));
        let carried = match declared.get(event) {
            Some(carried) => &carried[..],
            None if program.signal(&Signal::Event(event.into())).is_some() => &[],
            None => {
                let known = declared.names().chain(program.heard_events());
                return Err(no_such("event", event, known));
            }
        };
        let mut values: Vec<_> = carried.iter().map(|(_, ty)| ty.empty()).collect();
        for (name, given) in args {
            let position = carried.iter().position(|(known, _)| **known == **name);
            let names = carried.iter().map(|(known, _)| &**known);
            let position = position.ok_or_else(|| no_such("event value", name, names))?;
            let (value, ty) = (self.import(given)?, &carried[position].1);
            if !ty.holds(&value) {
                return fail!("`{name}` must be {}, and is {}", ty.described(), value.described());
            }
            values[position] = value;
        }
        Ok(values)
    }
}
