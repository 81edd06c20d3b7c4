//! The camera: which part of the world is seen through the window.

use super::{Easing, Presence, SceneView, Transform, World};
use crate::base::arithmetic::mix;
use crate::base::vectors::{Vector, is_finite, minus, plus, rotated, times};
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
    /// Its way to a point, which takes the place of a target.
    pub pan: Option<Glide>,
    /// Both parts are the zoom.
    pub zooming: Option<Glide>,
    /// Both parts are how far the picture is thrown, in pixels of the screen. Only drawing reads it.
    pub shaking: Option<Glide>,
}

/// A change that takes some steps of the game, whether or not that is paused.
#[derive(Clone, Copy, Debug)]
pub struct Glide {
    from: Vector,
    to: Vector,
    easing: Easing,
    steps: u64,
    steps_done: u64,
}

impl Glide {
    fn new(from: Vector, to: Vector, steps: u64, easing: Easing) -> Self {
        Self { from, to, easing, steps, steps_done: 0 }
    }

    fn current(self) -> Vector {
        if self.steps_done >= self.steps {
            return self.to;
        }
        let progress = self.easing.progress(self.steps_done as f64 / self.steps as f64);
        plus(times(self.from, 1.0 - progress), times(self.to, progress))
    }
}

impl Camera {
    pub const LEAST_ZOOM: f64 = 0.1;
    pub const MOST_ZOOM: f64 = 16.0;

    pub fn zoom(&self) -> f64 {
        // An easing may overshoot.
        self.zooming.map_or(1.0, |it| it.current()[0].clamp(Self::LEAST_ZOOM, Self::MOST_ZOOM))
    }

    pub fn zoom_to(&mut self, zoom: f64, steps: u64, easing: Easing) {
        self.zooming = Some(Glide::new([self.zoom(); 2], [zoom; 2], steps, easing));
    }

    pub fn pan(&mut self, from: Vector, to: Vector, steps: u64, easing: Easing) {
        let pan = Glide::new(from, to, steps, easing);
        (self.position, self.target, self.pan) = (Some(pan.current()), None, Some(pan));
    }

    /// Does nothing while a stronger shake lasts.
    pub fn shake(&mut self, strength: f64, steps: u64) {
        if steps > 0 && strength >= self.shake_strength() {
            // It is first seen when this step has ended, and should be seen for all its steps.
            let strength = [strength.min(4096.0); 2];
            self.shaking = Some(Glide::new(strength, [0.0; 2], steps + 1, Easing::Linear));
        }
    }

    fn shake_strength(&self) -> f64 {
        self.shaking.map_or(0.0, |it| it.current()[0])
    }
}

impl World {
    pub fn advance_camera(&mut self) {
        let Camera { position, pan, zooming, shaking, .. } = &mut self.camera;
        // A change of scene or location forgets the position, and so ends a pan.
        *pan = pan.filter(|_| position.is_some());
        for glide in [&mut *pan, zooming, shaking].into_iter().flatten() {
            glide.steps_done += 1;
        }
        *position = pan.map(Glide::current).filter(|it| is_finite(*it)).or(*position);
        self.camera.position = self.view().next_camera_position();
    }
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
            within(x, middle[0], bounds.width - window.width / self.camera.zoom()),
            within(y, middle[1], bounds.height - window.height / self.camera.zoom()),
        ]
    }

    /// What takes a point of the world to the screen, once that is multiplied by the zoom.
    pub fn scroll(&self) -> Vector {
        let middle = times(self.camera_position(), self.camera.zoom());
        self.on_pixels(minus(self.window().center(), middle))
    }

    /// How far the picture of the world is thrown in this step. It comes on top of the camera's bounds.
    pub(super) fn shake(&self) -> Vector {
        let Some(shaking) = self.camera.shaking else { return [0.0; 2] };
        // Each throw is roughly opposite to the last, so that none goes unseen.
        let step = shaking.steps_done;
        let degrees = 180 * (step % 2) + 23 * (step % 360) + mix(0, self.step) % 90;
        self.on_pixels(rotated([self.camera.shake_strength(), 0.0], degrees as f64))
    }

    fn on_pixels(&self, shift: Vector) -> Vector {
        if self.catalog.screen.is_pixel_art {
            shift.map(|along| (along + 0.5).floor())
        } else {
            shift
        }
    }

    pub fn world_to_screen(&self, point: Vector) -> Vector {
        plus(times(point, self.camera.zoom()), self.scroll())
    }

    pub fn screen_to_world(&self, point: Vector) -> Vector {
        minus(point, self.scroll()).map(|along| along / self.camera.zoom())
    }

    /// Where a point in the coordinates of an object, which may not scroll, is on the screen.
    pub fn to_screen(self, transform: &Transform, point: Vector) -> Vector {
        if transform.scrolls { self.world_to_screen(point) } else { point }
    }

    /// What an object covers on the screen, before it is turned about its middle.
    pub fn area_on_screen(&self, id: ObjectId) -> Option<Region> {
        let transform = &self.objects.get(id)?.transform;
        let zoom = if transform.scrolls { self.camera.zoom() } else { 1.0 };
        let size = times(transform.scaled_size([0.0; 2]), zoom);
        Some(Region::around(self.to_screen(transform, transform.middle()), size))
    }

    /// Where its middle is.
    pub fn position_on_screen(&self, id: ObjectId) -> Option<Vector> {
        let transform = &self.objects.get(id)?.transform;
        Some(self.to_screen(transform, transform.middle()))
    }

    /// The camera's position once it has moved toward its target, if that is here.
    fn next_camera_position(&self) -> Option<Vector> {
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
