//! Textures and a shader that respect the limits of the graphics card, which macroquad does not.

use std::sync::LazyLock;

use macroquad::material::{Material, MaterialParams, load_material};
use macroquad::miniquad::gl::{GL_MAX_TEXTURE_SIZE, glGetIntegerv};
use macroquad::miniquad::{BlendFactor, BlendState, BlendValue, Equation, ShaderSource};
use macroquad::texture::{FilterMode, Texture2D};

use crate::base::Picture;

/// What is too large for the card would be drawn black, with no error, so it is halved until it fits.
pub fn texture([width, height]: [u32; 2], rgba: &[u8], is_sharp: bool) -> Texture2D {
    if width.max(height) > largest_texture() {
        let whole = Picture::new(width, height, rgba.into());
        return texture(whole.half().size(), &whole.half().rgba, is_sharp);
    }
    let texture = Texture2D::from_rgba8(width as u16, height as u16, rgba);
    texture.set_filter(if is_sharp { FilterMode::Nearest } else { FilterMode::Linear });
    texture
}

fn largest_texture() -> u32 {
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
pub fn precise_material() -> Option<Material> {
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
