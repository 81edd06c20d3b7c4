//! A macroquad game that keeps its own window and drawing, and takes its logic from graphs:
//! `cargo run --example host_game`. A click sends them an event, and they say what to draw.

use macroquad::prelude::*;
use wireplay::{Effect, Node, Runtime, Value};

const STEP: f32 = 1.0 / 60.0;

#[macroquad::main("Fireworks")]
async fn main() -> Result<(), Box<dyn std::error::Error>> {
    let star = Node::action("DrawStar", "Draws a star until the next step.")
        .input("position", "vector", "Its middle.")
        .input_or("radius", "number", 8.0, "How far its points reach.")
        .input("color", "color", "Its colour.");
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/fireworks");
    let mut play = Runtime::new().with(star)?.open(folder)?.start(0);
    let (mut owed, mut effects) = (0.0, Vec::new());
    while !is_key_pressed(KeyCode::Escape) {
        if is_mouse_button_pressed(MouseButton::Left) {
            let at = <[f32; 2]>::from(mouse_position()).map(f64::from);
            play.send("launch", None, &[("at", at.into())])?;
        }
        owed = (owed + get_frame_time()).min(4.0 * STEP);
        while owed >= STEP {
            play.step();
            (owed, effects) = (owed - STEP, play.take_effects());
        }
        clear_background(Color::from_hex(0x0B1026));
        for effect in &effects {
            if let Effect::Action { node: "DrawStar", inputs } = effect
                && let [Value::Vector([x, y]), Value::Number(radius), Value::Color(color)] =
                    inputs[..]
            {
                draw_star(vec2(x as f32, y as f32), radius as f32, color.into());
            }
        }
        if let Some(Value::Number(bursts)) = play.variable("bursts") {
            draw_text(format!("Click anywhere. Bursts: {bursts}"), 16.0, 32.0, 32.0, WHITE);
        }
        next_frame().await;
    }
    Ok(())
}

fn draw_star(middle: Vec2, radius: f32, color: Color) {
    for (long, short) in [(Vec2::X, Vec2::Y), (Vec2::Y, Vec2::X)] {
        let (long, short) = (long * radius, short * radius / 4.0);
        draw_triangle(middle + long, middle + short, middle - short, color);
        draw_triangle(middle - long, middle + short, middle - short, color);
    }
}
