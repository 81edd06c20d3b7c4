//! The graphics card of a game's window, with the limits that macroquad does not respect.

use std::cell::OnceCell;
use std::mem::take;
use std::sync::LazyLock;

use macroquad::camera::{Camera2D, pop_camera_state, push_camera_state, set_camera};
use macroquad::material::{Material, MaterialParams, gl_use_material, load_material};
use macroquad::math::vec2;
use macroquad::miniquad::gl::{GL_MAX_TEXTURE_SIZE, glGetIntegerv};
use macroquad::miniquad::{BlendFactor, BlendState, BlendValue, Equation, ShaderSource};
use macroquad::models::{self, draw_mesh};
use macroquad::texture::{FilterMode, Image, Texture2D};
use macroquad::window::clear_background;

use super::card::{Card, Mesh};
use crate::base::Color;

/// macroquad keeps half a megabyte for each call that waits, so it is made to draw after this many.
const MOST_WAITING: u64 = 128;

#[derive(Default)]
pub struct MacroquadCard {
    material: OnceCell<Option<Material>>,
    /// How many meshes macroquad has been given.
    given: u64,
}

impl Card for MacroquadCard {
    type Texture = Texture2D;

    fn largest_texture(&self) -> u32 {
        static LARGEST: LazyLock<u32> = LazyLock::new(|| {
            let mut side = 0;
            #[expect(unsafe_code, reason = "miniquad gives this in no other way")]
            // SAFETY: only the painter asks, on the thread of an open window, and this writes one number.
            unsafe {
                glGetIntegerv(GL_MAX_TEXTURE_SIZE, &mut side)
            };
            side.max(2048).unsigned_abs()
        });
        *LARGEST
    }

    fn upload(&self, [width, height]: [u32; 2], rgba: &[u8], is_sharp: bool) -> Texture2D {
        let texture = Texture2D::from_rgba8(width as u16, height as u16, rgba);
        texture.set_filter(if is_sharp { FilterMode::Nearest } else { FilterMode::Linear });
        texture
    }

    fn update(texture: &Texture2D, [x, y]: [u32; 2], size: [u32; 2], bytes: Vec<u8>) {
        let [width, height] = size.map(|side| side as u16);
        let image = Image { bytes, width, height };
        texture.update_part(&image, x as i32, y as i32, width.into(), height.into());
    }

    fn clear(&mut self, [width, height]: [f64; 2], background: Color) {
        let half = vec2(width as f32, height as f32) / 2.0;
        set_camera(&Camera2D { target: half, zoom: half.recip(), ..Camera2D::default() });
        clear_background(background.0.into());
        self.material.get_or_init(precise_material).iter().for_each(gl_use_material);
    }

    fn draw(&mut self, Mesh { vertices, indices, texture }: &mut Mesh<Texture2D>) {
        let mesh = models::Mesh {
            vertices: take(vertices),
            indices: take(indices),
            texture: texture.take(),
        };
        draw_mesh(&mesh);
        models::Mesh { vertices: *vertices, indices: *indices, texture: *texture } = mesh;
        self.given += 1;
        if self.given.is_multiple_of(MOST_WAITING) {
            push_camera_state();
            pop_camera_state();
        }
    }
}

const VERTEX: &str = "#version 100
attribute vec3 position;
attribute vec2 texcoord;
attribute vec4 color0;
uniform mat4 Projection;
varying highp vec2 place;
varying lowp vec4 tint;
void main() {
    gl_Position = Projection * vec4(position, 1.0);
    place = texcoord;
    tint = color0 / 255.0;
}";

const FRAGMENT: &str = "#version 100
uniform sampler2D Texture;
varying highp vec2 place;
varying lowp vec4 tint;
void main() {
    gl_FragColor = tint * texture2D(Texture, place);
}";

/// macroquad's own shader keeps places in a texture at low precision, which a phone may take to mean
/// one part in 256. Gives nothing on a card that has no better.
fn precise_material() -> Option<Material> {
    let alpha = BlendValue::SourceAlpha;
    let over = BlendState::new(
        Equation::Add,
        BlendFactor::Value(alpha),
        BlendFactor::OneMinusValue(alpha),
    );
    let mut parameters = MaterialParams::default();
    parameters.pipeline_params.color_blend = Some(over);
    load_material(ShaderSource::Glsl { vertex: VERTEX, fragment: FRAGMENT }, parameters).ok()
}
