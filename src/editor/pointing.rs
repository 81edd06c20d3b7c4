//! What the wheel, the touchpad and a click mean in any view that pans and zooms.

use egui::{Context, Event, Modifiers, Vec2};

use crate::platform::window::toolkit::notches;

/// For a notch of the wheel. The pan is in points.
const ZOOM_STEP: f32 = 1.15;
const PAN_STEP: f32 = 40.0;

pub enum Motion {
    Pan(Vec2),
    /// By this factor, about the pointer.
    Zoom(f32),
}

/// Those of this frame. Scrolling sideways pans.
pub fn wheel_motions(context: &Context) -> Vec<Motion> {
    let motion = |event: &Event| match *event {
        Event::MouseWheel { unit, delta, .. } => Some(match notches(unit, delta) {
            turn if turn.x.abs() > turn.y.abs() => Motion::Pan(PAN_STEP * turn),
            turn => Motion::Zoom(ZOOM_STEP.powf(turn.y)),
        }),
        Event::Zoom(pinch) => Some(Motion::Zoom(pinch)),
        _ => None,
    };
    context.input(|input| input.events.iter().filter_map(motion).collect())
}

/// A whole Ctrl+click can fall within one frame, so the modifiers are read from the click's event.
pub fn modifiers_of_click(context: &Context) -> Modifiers {
    let of = |event: &Event| {
        if let Event::PointerButton { modifiers, .. } = event { Some(*modifiers) } else { None }
    };
    context.input(|input| input.events.iter().find_map(of).unwrap_or(input.modifiers))
}
