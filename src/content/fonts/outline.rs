//! A glyph's outline as straight edges.

use read_fonts::model::glyph::outline::PathSink;

type Point = [f32; 2];

/// In the font's units, with y upward.
#[derive(Debug)]
pub struct Outline {
    /// Level ones cover nothing, and are left out.
    pub edges: Vec<[Point; 2]>,
    /// The least and the greatest coordinates.
    pub bounds: [Point; 2],
    /// The length of its shortest side, if all are level or upright, as in a pixel font.
    pub(super) pixel: Option<f32>,
}

/// How closely edges follow a curve.
#[derive(Clone, Copy)]
pub(super) struct Flatness {
    /// A part of a curve is halved while the parallelogram of its ends and its middle is larger than this.
    pub area: f32,
    /// The parts that a curve starts as. Taken whole, an S has its middle in line with its ends.
    pub parts: u8,
}

pub(super) struct Flattener {
    outline: Outline,
    flatness: Flatness,
    start: Point,
    pen: Point,
    sides: usize,
}

impl Outline {
    pub const MOST_SIDES: usize = 20_000;
}

impl Flattener {
    pub fn new(flatness: Flatness) -> Self {
        let bounds = [[f32::MAX; 2], [f32::MIN; 2]];
        let outline = Outline { edges: Vec::new(), bounds, pixel: Some(f32::MAX) };
        Self { outline, flatness, start: [0.0; 2], pen: [0.0; 2], sides: 0 }
    }

    /// Gives nothing if there are too many sides.
    pub fn finish(mut self) -> Option<Outline> {
        self.close();
        (self.sides <= Outline::MOST_SIDES).then_some(self.outline)
    }

    fn curve(&mut self, at: impl Fn(f32) -> Point, end: Point) {
        let parts = self.flatness.parts;
        for part in 1..=parts {
            let times = [part - 1, part].map(|part| f32::from(part) / f32::from(parts));
            self.halve(&at, times, if part == parts { end } else { at(times[1]) });
        }
    }

    fn halve(&mut self, at: &dyn Fn(f32) -> Point, [from, to]: [f32; 2], c: Point) {
        let half = (from + to) * 0.5;
        let (a, b) = (self.pen, at(half));
        let area = (b[0] - a[0]) * (c[1] - a[1]) - (c[0] - a[0]) * (b[1] - a[1]);
        if area.abs() > self.flatness.area && to - from > 0.001 && self.sides <= Outline::MOST_SIDES
        {
            self.halve(at, [from, half], b);
            self.halve(at, [half, to], c);
        } else {
            self.line_to(c[0], c[1]);
        }
    }
}

impl PathSink for Flattener {
    fn move_to(&mut self, x: f32, y: f32) {
        self.close();
        (self.start, self.pen) = ([x, y], [x, y]);
    }

    fn line_to(&mut self, x: f32, y: f32) {
        let from = std::mem::replace(&mut self.pen, [x, y]);
        self.sides += usize::from(from != self.pen);
        if from == self.pen || self.sides > Outline::MOST_SIDES {
            return;
        }
        let Outline { edges, bounds: [least, most], pixel } = &mut self.outline;
        let [across, down] = [x - from[0], y - from[1]].map(f32::abs);
        *pixel = pixel.filter(|_| across == 0.0 || down == 0.0).map(|it| it.min(across + down));
        edges.extend((down > 0.0).then_some([from, [x, y]]));
        *least = [least[0].min(x), least[1].min(y)];
        *most = [most[0].max(x), most[1].max(y)];
    }

    fn quad_to(&mut self, cx: f32, cy: f32, x: f32, y: f32) {
        let [a, b, c] = [self.pen, [cx, cy], [x, y]];
        let at = |t: f32| {
            let s = 1.0 - t;
            [0, 1].map(|axis| s * s * a[axis] + 2.0 * s * t * b[axis] + t * t * c[axis])
        };
        self.curve(at, c);
    }

    fn curve_to(&mut self, cx0: f32, cy0: f32, cx1: f32, cy1: f32, x: f32, y: f32) {
        let points = [self.pen, [cx0, cy0], [cx1, cy1], [x, y]];
        let at = |t: f32| {
            let s = 1.0 - t;
            let weights = [s * s * s, 3.0 * (s * s) * t, 3.0 * s * (t * t), t * t * t];
            [0, 1].map(|axis| (0..4).map(|at| weights[at] * points[at][axis]).sum())
        };
        self.curve(at, [x, y]);
    }

    fn close(&mut self) {
        self.line_to(self.start[0], self.start[1]);
    }
}
