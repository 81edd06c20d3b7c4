//! Gathers triangles that follow one another with one texture, and gives them to the card together.

use macroquad::math::{Affine2, Vec4};
use macroquad::models::Vertex;

use super::atlas::Patch;
use super::card::{Card, Mesh};
use crate::base::tiles::Flips;
use crate::base::{Color, Region};
use crate::game::render::outline;

/// The size of a draw call, which holds 2,500 quads. macroquad takes up to 65,536 vertices, but
/// reserves this many on the graphics card for every call, even one that draws a single text.
pub const VERTEX_CAPACITY: usize = 10_001;
/// Enough that shapes, which have more indices to a vertex than quads, fill a call too.
pub const INDEX_CAPACITY: usize = 3 * VERTEX_CAPACITY;

pub struct Batch<C: Card> {
    pub card: C,
    mesh: Mesh<C::Texture>,
    /// Whether the mesh has no texture, or one that plain shapes can be drawn with.
    takes_shapes: bool,
    /// How the figure that is being added is turned.
    pub turn: Option<Affine2>,
}

impl<C: Card> Batch<C> {
    pub fn new(card: C) -> Self {
        let mesh = Mesh { vertices: Vec::new(), indices: Vec::new(), texture: None };
        Self { card, mesh, takes_shapes: true, turn: None }
    }

    /// `edges` are where the quad's edges lie in its texture, across and down.
    pub fn quad(
        &mut self,
        area: Region,
        edges: [[f32; 2]; 2],
        color: Color,
        texture: Option<&C::Texture>,
    ) {
        self.flipped_quad(area, edges, Flips::default(), color, texture);
    }

    /// With a diagonal flip, the quad's x is its texture's y. Any other flip is already in `edges`.
    #[inline]
    pub fn flipped_quad(
        &mut self,
        area: Region,
        edges: [[f32; 2]; 2],
        flips: Flips,
        color: Color,
        texture: Option<&C::Texture>,
    ) {
        let (first, [across, down]) = (self.make_room(4, 6, texture), edges);
        let [left, top, right, bottom] =
            [area.x, area.y, area.x + area.width, area.y + area.height].map(|edge| edge as f32);
        self.mesh.vertices.extend([
            vertex(self.turn, [left, top], flips.transposed([across[0], down[0]]), color),
            vertex(self.turn, [right, top], flips.transposed([across[1], down[0]]), color),
            vertex(self.turn, [right, bottom], flips.transposed([across[1], down[1]]), color),
            vertex(self.turn, [left, bottom], flips.transposed([across[0], down[1]]), color),
        ]);
        self.mesh.indices.extend([0, 1, 2, 0, 2, 3].map(|corner| first + corner));
    }

    /// One of an atlas's pages shares a draw call with the shapes before and after it.
    pub fn patch(&mut self, area: Region, patch: &Patch<C::Texture>, color: Color) {
        if patch.page.is_some() && self.mesh.texture.is_none() {
            self.mesh.texture = Some(patch.texture.clone());
        }
        self.quad(area, patch.edges, color, Some(&patch.texture));
        self.takes_shapes = patch.page.is_some();
    }

    /// Fills a shape, or a border of this width inside its edge. Each edge fades out over one pixel.
    pub fn shape(&mut self, area: Region, radii: [f64; 2], border: Option<f64>, color: Color) {
        if color.is_clear() {
            return;
        }
        let thickness = border.unwrap_or(area.width.min(area.height));
        let (solid, clear) = (color.faded(thickness), color.faded(0.0));
        let rings = [
            (-0.5, clear),
            (0.5, solid),
            ((thickness - 0.5).max(0.5), solid),
            ((thickness + 0.5).max(1.5), clear),
        ];
        let rings = if border.is_some() { &rings[..] } else { &rings[..2] };
        let points = outline(area, radii, 0.0).len();
        let first = self.make_room(rings.len() * points, 6 * rings.len() * points, None);
        let (Mesh { vertices, indices, .. }, turn) = (&mut self.mesh, self.turn);
        for &(inset, color) in rings {
            let ring = outline(area, radii, inset);
            vertices.extend(ring.map(|point| vertex(turn, point, [0.0; 2], color)));
        }
        let points = points as u16;
        for band in 0..rings.len() as u16 - 1 {
            let (outer, inner) = (first + band * points, first + (band + 1) * points);
            for at in 0..points {
                let next = if at + 1 == points { 0 } else { at + 1 };
                indices.extend([outer + at, outer + next, inner + at]);
                indices.extend([outer + next, inner + next, inner + at]);
            }
        }
        if border.is_none() {
            let inner = first + points;
            indices.extend((inner + 1..inner + points - 1).flat_map(|at| [inner, at, at + 1]));
        }
    }

    pub fn flush(&mut self) {
        if !self.mesh.indices.is_empty() {
            self.card.draw(&mut self.mesh);
        }
        self.mesh.vertices.clear();
        self.mesh.indices.clear();
        (self.mesh.texture, self.takes_shapes) = (None, true);
    }

    /// Gives the index of the next vertex. macroquad drops what a mesh has past its capacities, and
    /// warns of one that reaches them.
    #[inline]
    fn make_room(&mut self, vertices: usize, indices: usize, texture: Option<&C::Texture>) -> u16 {
        let fits = self.mesh.vertices.len() + vertices < VERTEX_CAPACITY
            && self.mesh.indices.len() + indices < INDEX_CAPACITY;
        let is_alike = if texture.is_none() {
            self.takes_shapes
        } else {
            self.mesh.texture.as_ref() == texture
        };
        if !fits || !is_alike {
            self.flush();
            (self.mesh.texture, self.takes_shapes) = (texture.cloned(), texture.is_none());
        }
        self.mesh.vertices.len() as u16
    }
}

#[inline]
fn vertex(turn: Option<Affine2>, point: [f32; 2], uv: [f32; 2], Color(color): Color) -> Vertex {
    let position = turn.map_or(point.into(), |turn| turn.transform_point2(point.into()));
    Vertex { position: position.extend(0.0), uv: uv.into(), color, normal: Vec4::ZERO }
}
