//! What a native node is given when it runs.

use std::sync::Arc;

use crate::base::{Formula, ObjectId, Outcome, Sprite, Text, Value, fail};
use crate::world::{ElementSet, Spot, World};

/// The checker has seen to it that each input has the type of its port.
pub struct Call<'a> {
    pub world: &'a mut World,
    pub inputs: &'a mut [Value],
}

impl Call<'_> {
    pub fn number(&self, input: usize) -> f64 {
        self.inputs[input].to_scalar()
    }

    /// A formula of the inputs, which are numbers.
    pub fn by(&self, formula: Formula) -> Outcome<Value> {
        let [a, b, c] = [0, 1, 2].map(|input| self.inputs.get(input).map_or(0.0, Value::to_scalar));
        Ok(formula.of(a, b, c).into())
    }

    /// Whether an optional input has a value.
    pub fn is_given(&self, input: usize) -> bool {
        !matches!(self.inputs[input], Value::None)
    }

    pub fn boolean(&self, input: usize) -> bool {
        matches!(self.inputs[input], Value::Boolean(true))
    }

    pub fn vector(&self, input: usize) -> [f64; 2] {
        if let Value::Vector(vector) = self.inputs[input] { vector } else { [0.0; 2] }
    }

    /// The cell that a vector addresses, if there is one.
    pub fn spot(&self, input: usize) -> Option<Spot> {
        self.world.grid.aim(self.vector(input))
    }

    pub fn element(&self, input: usize) -> u8 {
        self.number(input) as u8
    }

    pub fn group_work(group: &Value) -> u64 {
        group.items().len() as u64 / 32
    }

    /// A group of elements, with the work of reading through it counted.
    pub fn group(&mut self, input: usize) -> Outcome<ElementSet> {
        self.world.budget.spend(Self::group_work(&self.inputs[input]))?;
        Ok(ElementSet::of(&self.inputs[input]))
    }

    /// A text, with the work of reading through it counted.
    pub fn text(&mut self, input: usize) -> Outcome<Text> {
        self.world.budget.go_through(self.inputs[input].weight())?;
        Ok(self.inputs[input].as_text().cloned().unwrap_or_default())
    }

    pub fn new_text(&mut self, text: &str) -> Outcome<Value> {
        self.world.new_text(text)
    }

    pub fn new_sprite(&mut self, sprite: Sprite) -> Outcome<Value> {
        self.world.budget.allocate(Sprite::BYTES)?;
        Ok(Value::Sprite(Arc::new(sprite)))
    }

    /// The object in a port, unless it is `none` or has been destroyed.
    pub fn living(&self, input: usize) -> Option<ObjectId> {
        self.world.objects.living(&self.inputs[input])
    }

    pub fn sprite(&self, input: usize) -> Outcome<&Arc<Sprite>> {
        self.inputs[input].as_sprite().map_or_else(|| fail!("the sprite is `none`"), Ok)
    }

    /// Moves an input out, so that a list which nothing else holds can change in place.
    pub fn take(&mut self, input: usize) -> Value {
        std::mem::take(&mut self.inputs[input])
    }
}
