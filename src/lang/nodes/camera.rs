//! The camera, and converting points between the world and the screen.

use super::examples::then_printing;
use crate::base::vectors::{Vector, is_finite, minus, plus};
use crate::base::{Region, fail};
use crate::lang::registry::{Target, nodes};
use crate::world::{Camera, Presence};

nodes! {
    /// Puts a point of the world in the middle of the view, and stops following any object.
    action move_camera(
        world,
        /// The point to look at.
        to: Vector,
    ) {
        if !is_finite(to) {
            return fail!("the camera cannot go to {}", world.show(&to.into()));
        }
        (world.camera.position, world.camera.target) = (Some(to), None);
    }
    example then_printing(r#""type": "move_camera", "to": [2000, 360]"#, "camera_position()", "vec(2000, 360)");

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
        world.camera = Camera { target, lag, bounds, ..world.camera };
    }
    example then_printing(
        r#""type": "camera_follow", "min": [-900, 0], "max": [900, 720]"#,
        "camera_position()",
        "vec(100, 360)",
    );

    /// The point of the world that is in the middle of the view.
    data camera_position(world) -> Vector { world.view().camera_position() }
    example Example::expression("camera_position()", "vec(480, 360)");

    /// The point of the world that is seen at a point of the screen, such as the pointer's.
    data screen_to_world(
        world,
        /// A point of the screen, from its top left corner.
        point: Vector,
    ) -> Vector { minus(point, world.view().scroll()) }
    example Example::expression("screen_to_world([5,5])", "vec(5, 5)");

    /// Where on the screen a point of the world is seen.
    data world_to_screen(
        world,
        /// A point of the world, such as an object's position.
        point: Vector,
    ) -> Vector { plus(point, world.view().scroll()) }
    example Example::expression("world_to_screen([5,5])", "vec(5, 5)");

    /// Whether any part of an object lies in the view, even if it is not `visible`.
    data in_view(
        world,
        /// The object to look for.
        target: Target,
    ) -> bool {
        let object = target.map(|id| &world.objects[id]).filter(|it| it.presence != Presence::Away);
        object.map(|it| &it.transform).is_some_and(|transform| {
            let view = if transform.scrolls { world.view().window() } else { world.catalog.screen.area() };
            let center = plus(transform.position, world.view().scroll_of(transform));
            view.contains(center) || view.overlaps(Region::around(center, transform.scaled_size([0.0; 2])))
        })
    }
    example Example::expression("in_view()", "true");
}
