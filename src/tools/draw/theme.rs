//! The colours of the canvas.

use crate::base::{Color, Type};
use crate::tools::diagram::{Card, Look};

const fn rgb(hex: u32) -> Color {
    let [_, red, green, blue] = hex.to_be_bytes();
    Color([red, green, blue, 255])
}

pub const BACKGROUND: Color = rgb(0x121316);
pub const GRID: Color = rgb(0x191A1E);
pub const GRID_MAJOR: Color = rgb(0x222429);
pub const GRID_STEP: f32 = 20.0;
pub const GRID_MAJOR_STEP: f32 = 100.0;

pub const CARD: Color = rgb(0x1C1E23);
pub const BORDER: Color = rgb(0x737985);
pub const FIELD: Color = rgb(0x2C2F37);
pub const QUIET_FIELD: Color = rgb(0x22252B);
pub const TEXT: Color = rgb(0xF4F5F7);
pub const LABEL: Color = rgb(0xC3C8D1);
pub const DIM_TEXT: Color = rgb(0x868C98);
pub const EXPRESSION: Color = rgb(0xF5D08A);
pub const EXPRESSION_FIELD: Color = rgb(0x322E27);
pub const ERROR: Color = rgb(0xFF6B66);
pub const ERROR_FIELD: Color = rgb(0x3F2224);
pub const NOTE: Color = rgb(0x9DB39F);
pub const NOTE_GROUND: Color = rgb(0x202622);
pub const COMMENT: Color = rgb(0x27291F);
pub const COMMENT_BORDER: Color = rgb(0x5C5F3F);
pub const COMMENT_TEXT: Color = rgb(0xE6E4C3);
/// The grid shows through it.
pub const FRAME: Color = Color([0x8C, 0xA0, 0xC8, 0x14]);
pub const FRAME_BORDER: Color = rgb(0x363F52);
pub const FLOW: Color = Color::WHITE;
pub const FLOW_WIRE: Color = rgb(0xDADDE3);
/// The title bar of a node that a host program has added.
const HOSTS_OWN: Color = rgb(0x3B5A73);

pub fn type_color(ty: &Type) -> Color {
    rgb(ty.port_color())
}

/// The colour of a card's title bar. An action has its family's, and a data node a darker shade of that.
pub fn card_color(card: &Card) -> Color {
    let family = family_color(card.family).unwrap_or(HOSTS_OWN);
    match card.look {
        Look::Trigger => rgb(0x1F4487),
        Look::Gate => rgb(0x8C4122),
        Look::Action => family,
        Look::Data => family.mix(CARD, 0.4),
        Look::Unknown => rgb(0x6B2A30),
    }
}

/// Related families share a colour, since few colours can be told apart. A host's nodes have none.
pub(super) fn family_color(family: &str) -> Option<Color> {
    Some(rgb(match family {
        "Flow" | "Gates" | "Logic" => 0x4A4F5A,
        "Events and states" | "Time" | "Input" => 0x7A5F14,
        "Variables" | "Tables" | "Saves" => 0x27693C,
        "Numbers" | "Vectors" | "Chance" | "Text" | "Lists" | "Maps and structures" => 0x586A1E,
        "Objects" | "Motion and overlaps" | "Scenes and locations" => 0x15686F,
        "Looks" | "Animation" | "Particles" | "The screen" | "Pictures" | "Canvases" => 0x5F4199,
        "Sound" => 0x8A3478,
        "Tiles" | "Cells" | "Elements" | "The grid" => 0x6E5242,
        _ => return None,
    }))
}

/// A colour as it is on what no trigger reaches. It stays opaque, so wires do not show through.
pub fn dimmed(color: Color) -> Color {
    color.mix(BACKGROUND.faded(f64::from(color.0[3]) / 255.0), 0.5)
}
