//! The camera, and converting points between the world and the screen.

use super::examples::then_printing;
use crate::base::arithmetic::steps_in;
use crate::base::vectors::{Vector, is_finite, minus};
use crate::base::{Outcome, Region, fail};
use crate::lang::registry::{Target, nodes};
use crate::world::{Camera, Easing, Presence, World};

nodes! {
    /// Puts a point of the world in the middle of the view, and stops following any object.
    action move_camera(
        world,
        /// The point to look at.
        to: Vector,
    ) {
        pan(world, to, 0, Easing::Linear)?;
    }
    title "Move camera to {to}"
    aliases "center camera, scroll, set view"
    example then_printing(r#""type": "move_camera", "to": [2000, 360]"#, "camera_position()", "vec(2000, 360)");

    /// Glides to a point of the world, and stops following any object. The flow goes on at once.
    action pan_camera(
        world,
        /// The point to look at.
        to: Vector,
        /// How long it takes.
        seconds: f64,
        /// How the speed changes, as in `tween`.
        easing: Easing,
    ) {
        pan(world, to, steps_in(seconds), easing)?;
    }
    title "Pan camera to {to}"
    aliases "scroll, smooth camera"
    example then_printing(r#""type": "pan_camera", "to": [880, 360], "seconds": 0.06"#, "camera_position()", "vec(580, 360)");

    /// Magnifies the world about the middle of the view. The screen layer stays as it is. The flow goes on at once.
    action zoom_camera(
        world,
        /// How many pixels of the screen a pixel of the world covers, from 0.1 to 16.
        to: f64,
        /// How long it takes. With 0 it is there at once.
        seconds: f64 = 0.0,
        /// How the speed changes, as in `tween`.
        easing: Easing,
    ) {
        let (least, most) = (Camera::LEAST_ZOOM, Camera::MOST_ZOOM);
        if !(least..=most).contains(&to) {
            return fail!("the camera zooms from {least} to {most}, and not to {}", world.show(&to.into()));
        }
        world.camera.zoom_to(to, steps_in(seconds), easing);
    }
    title "Zoom camera to {to}"
    aliases "orthographic size, magnify"
    example then_printing(r#""type": "zoom_camera", "to": 2"#, "screen_to_world([0,0])", "vec(240, 180)");

    /// Shakes the picture of the world, less and less. It is only seen, and changes nothing in the game.
    action shake_camera(
        world,
        /// How far the picture is thrown at first, in pixels of the screen. A stronger shake that is under way goes on.
        strength: f64 = 6.0,
        /// How long it takes to die down.
        seconds: f64 = 0.3,
    ) {
        world.camera.shake(strength, steps_in(seconds));
    }
    aliases "screen shake, camera shake"
    example then_printing(r#""type": "shake_camera", "strength": 10"#, "camera_position()", "vec(480, 360)");

    /// Keeps an object in the middle of the view, as far as the camera's bounds allow.
    action camera_follow(
        world,
        /// The object to follow. With `none`, the camera stays where it is.
        target: Target,
        /// The share of the distance to the object that is still left after each step: 0 keeps up exactly, and 0.9
        /// trails far behind.
        lag: f64 = 0.0,
        /// The top left corner of the area that it may show.
        min: Vector = [0.0; 2],
        /// The bottom right corner of that area. If left out, it keeps within the current location, if there is one.
        max: Option<Vector>,
    ) {
        let size = max.map(|max| minus(max, min)).filter(|&size| is_finite(size));
        let bounds = size.map(|[width, height]| Region { x: min[0], y: min[1], width, height });
        let lag = if lag > 0.0 { lag.min(1.0) } else { 0.0 };
        world.camera = Camera { target, lag, bounds, pan: None, ..world.camera };
    }
    title "Camera follows {target}"
    aliases "follow, track, set view target, cinemachine"
    example then_printing(
        r#""type": "camera_follow", "min": [-900, 0], "max": [900, 720]"#,
        "camera_position()",
        "vec(100, 360)",
    );

    /// The point of the world that is in the middle of the view.
    data camera_position(world) -> Vector { world.view().camera_position() }
    example Example::expression("camera_position()", "vec(480, 360)");

    /// How many pixels of the screen a pixel of the world covers.
    data camera_zoom(world) -> f64 { world.camera.zoom() }
    example Example::expression("camera_zoom()", "1");

    /// The point of the world that is seen at a point of the screen, such as the pointer's.
    data screen_to_world(
        world,
        /// A point of the screen, from its top left corner.
        point: Vector,
    ) -> Vector { world.view().screen_to_world(point) }
    aliases "deproject, unproject, global mouse position"
    example Example::expression("screen_to_world([5,5])", "vec(5, 5)");

    /// Where on the screen a point of the world is seen.
    data world_to_screen(
        world,
        /// A point of the world, such as an object's position.
        point: Vector,
    ) -> Vector { world.view().world_to_screen(point) }
    aliases "project"
    example Example::expression("world_to_screen([5,5])", "vec(5, 5)");

    /// Whether any part of an object lies in the view, even if it is not `visible`.
    data in_view(
        world,
        /// The object to look for.
        target: Target,
    ) -> bool {
        let object = target.map(|id| &world.objects[id]).filter(|it| it.presence != Presence::Away);
        object.zip(target.and_then(|id| world.view().area_on_screen(id))).is_some_and(|(object, area)| {
            let view = if object.transform.scrolls { world.view().window() } else { world.catalog.screen.area() };
            view.contains(area.center()) || view.overlaps(area)
        })
    }
    aliases "on screen, off screen, is visible"
    example Example::expression("in_view()", "true");
}

fn pan(world: &mut World, to: Vector, steps: u64, easing: Easing) -> Outcome {
    if !is_finite(to) {
        return fail!("the camera cannot go to {}", world.show(&to.into()));
    }
    let from = world.view().camera_position();
    world.camera.pan(from, to, steps, easing);
    Ok(())
}
