//! The camera: which part of the world is seen through the window.

use super::{Presence, SceneView, Transform};
use crate::base::vectors::{Vector, is_finite, minus, plus, times};
use crate::base::{ObjectId, Region};

#[derive(Clone, Debug, Default)]
pub struct Camera {
    /// The point at the middle of the window. Until it is set, that shows the location's top left
    /// corner or, with no location, the world as it lies on the screen.
    pub position: Option<Vector>,
    pub target: Option<ObjectId>,
    /// The share of the way to its target that it leaves for the next step.
    pub lag: f64,
    /// What it keeps within, in place of the current location.
    pub bounds: Option<Region>,
}

impl SceneView<'_> {
    pub fn camera_position(&self) -> Vector {
        let window = self.window();
        let location =
            self.shown_location().and_then(|location| self.catalog.location_area(location));
        let [x, y] = self
            .camera
            .position
            .unwrap_or(location.map_or(window.center(), |area| [area.x, area.y]));
        let Some(bounds) =
            self.camera.bounds.filter(|_| self.camera.position.is_some()).or(location)
        else {
            return [x, y];
        };
        let within = |along: f64, middle: f64, spare: f64| {
            along.max(middle - spare.max(0.0) / 2.0).min(middle + spare.max(0.0) / 2.0)
        };
        let middle = bounds.center();
        [
            within(x, middle[0], bounds.width - window.width),
            within(y, middle[1], bounds.height - window.height),
        ]
    }

    /// What takes a point of the world to the screen.
    pub fn scroll(&self) -> Vector {
        let scroll = minus(self.window().center(), self.camera_position());
        if self.catalog.screen.is_pixel_art {
            scroll.map(|along| (along + 0.5).floor())
        } else {
            scroll
        }
    }

    /// The same for one object, which may not scroll.
    pub fn scroll_of(&self, transform: &Transform) -> Vector {
        if transform.scrolls { self.scroll() } else { [0.0; 2] }
    }

    pub fn position_on_screen(&self, id: ObjectId) -> Option<Vector> {
        let transform = &self.objects.get(id)?.transform;
        Some(plus(transform.position, self.scroll_of(transform)))
    }

    /// The camera's position once it has moved toward its target, if that is here.
    pub fn next_camera_position(&self) -> Option<Vector> {
        let target = self.camera.target.and_then(|target| self.objects.get(target));
        let Some(target) = target.filter(|target| target.presence != Presence::Away) else {
            return self.camera.position;
        };
        let goal = target.transform.position;
        let behind = match self.camera.position {
            Some(_) if target.presence != Presence::Running => return self.camera.position,
            Some(_) => times(minus(self.camera_position(), goal), self.camera.lag),
            None => [0.0; 2],
        };
        Some(plus(goal, behind)).filter(|position| is_finite(*position))
    }
}
