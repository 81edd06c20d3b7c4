//! Finds objects by looking at every one.

use super::value::Value;
use super::world::{Object, World};

impl World {
    /// The last input of `overlapping` is the object that asks.
    pub fn search(&self, name: &str, inputs: &[Value]) -> Vec<usize> {
        let is_in_play = |object: &Object| {
            object.destroyed_in.is_none() && object.is_in_play && object.is_active()
        };
        let mut found = Vec::from_iter(
            self.objects.iter().enumerate().filter(|(_, object)| is_in_play(object)),
        );
        match (name, inputs) {
            ("objects_of", [Value::Text(kind)]) => found.retain(|(_, object)| object.kind == *kind),
            ("objects_near", &[Value::Vector(x, y), Value::Number(most)]) => {
                let distance = |object: &Object| length(apart(object.vector("position"), [x, y]));
                found.retain(|(_, object)| distance(object) <= most);
                found.sort_by(|a, b| distance(a.1).total_cmp(&distance(b.1)));
            }
            ("overlapping", [target]) => {
                let target =
                    self.existing(target).filter(|&target| is_in_play(&self.objects[target]));
                found.retain(|&(at, object)| {
                    target.is_some_and(|target| {
                        at != target
                            && !object.has_collider("none")
                            && object.overlaps(&self.objects[target])
                    })
                });
            }
            _ => {}
        }
        found.into_iter().map(|(at, _)| at).collect()
    }
}

fn apart(a: [f64; 2], b: [f64; 2]) -> [f64; 2] {
    [(a[0] - b[0]).abs(), (a[1] - b[1]).abs()]
}

fn length([x, y]: [f64; 2]) -> f64 {
    (x * x + y * y).sqrt()
}

impl Object {
    fn vector(&self, property: &str) -> [f64; 2] {
        let Value::Vector(x, y) = self.variables[&format!("transform.{property}")].value else {
            unreachable!()
        };
        [x, y]
    }

    fn has_collider(&self, shape: &str) -> bool {
        self.variables["transform.collider"].value == Value::Text(shape.into())
    }

    /// Generated objects are as high as they are wide.
    fn overlaps(&self, other: &Object) -> bool {
        let gap = apart(self.vector("position"), other.vector("position"));
        let (own, others) = (self.vector("size")[0] / 2.0, other.vector("size")[0] / 2.0);
        let outside = |half: f64| gap.map(|along| if along < half { 0.0 } else { along - half });
        // Edges that only rounding parts are touching, which is no overlap.
        let is_under = |distance: f64, reach: f64| distance < reach - 1e-6;
        match (self.has_collider("circle"), other.has_collider("circle")) {
            (false, false) => gap.iter().all(|&along| is_under(along, own + others)),
            (true, true) => is_under(length(gap), own + others),
            (true, false) => is_under(length(outside(others)), own),
            (false, true) => is_under(length(outside(own)), others),
        }
    }
}
