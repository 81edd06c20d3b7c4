//! Converts a picture from the colour space that its file names to sRGB.
//!
//! `moxcms` reads the profile. Its transforms pick their code by the processor, so the pixels are worked out
//! here instead, in whole numbers, and are the same on every machine.

use std::sync::LazyLock;

use image::RgbaImage;
use libm::{exp, pow};
use moxcms::{ColorProfile, DataColorSpace, ParametricCurve, ToneReprCurve};

/// Full brightness in linear light.
const WHITE: f64 = 65535.0;
const FRACTION_BITS: u32 = 14;
const ONE: i64 = 1 << FRACTION_BITS;
const IDENTITY: [[i64; 3]; 3] = [[ONE, 0, 0], [0, ONE, 0], [0, 0, ONE]];

/// The byte that sRGB has for each level of linear light.
static SRGB_BYTES: LazyLock<Vec<u8>> = LazyLock::new(|| {
    let halfways: Vec<f64> =
        (0..255).map(|byte| WHITE * srgb_to_linear((f64::from(byte) + 0.5) / 255.0)).collect();
    (0..=u16::MAX)
        .map(|level| halfways.partition_point(|&halfway| halfway < level.into()) as u8)
        .collect()
});

pub struct Profile {
    /// By channel and byte: the linear light.
    curves: [[i64; 256]; 3],
    /// From its primaries to those of sRGB.
    matrix: [[i64; 3]; 3],
}

impl Profile {
    /// Gives nothing for a damaged profile, or one that is not made of curves and primaries, as a printer's is not.
    pub fn from_icc(bytes: &[u8]) -> Option<Self> {
        let icc = ColorProfile::new_from_slice(bytes).ok()?;
        let (curves, matrix) = match icc.color_space {
            DataColorSpace::Gray => ([&icc.gray_trc; 3], IDENTITY),
            DataColorSpace::Rgb => {
                ([&icc.red_trc, &icc.green_trc, &icc.blue_trc], matrix_of(&icc)?)
            }
            _ => return None,
        };
        let [red, green, blue] = curves.map(|curve| tabulate_icc(curve.as_ref()?));
        Some(Self { curves: [red?, green?, blue?], matrix })
    }

    /// From the code points of ITU-T H.273. Like browsers, it takes the curves of television for that of sRGB.
    pub fn from_codes(primaries: u16, transfer: u16) -> Option<Self> {
        let matrix = match primaries {
            9 => matrix_of(&ColorProfile::new_bt2020())?,
            11 | 12 => matrix_of(&ColorProfile::new_display_p3())?,
            _ => IDENTITY,
        };
        let curve = tabulate(match transfer {
            8 => |level| level,
            16 => pq_to_linear,
            18 => hlg_to_linear,
            _ => srgb_to_linear,
        });
        Some(Self { curves: [curve; 3], matrix })
    }

    /// The many profiles that stand for sRGB differ by rounding. None of them may change a pixel.
    fn is_srgb(&self) -> bool {
        let is_near = |(level, byte): (&i64, u8)| to_byte(*level).abs_diff(byte) <= 1;
        let mut weights = self.matrix.as_flattened().iter().zip(IDENTITY.as_flattened());
        self.curves.iter().all(|curve| curve.iter().zip(0..=u8::MAX).all(is_near))
            && weights.all(|(own, plain)| (own - plain).abs() < ONE / 200)
    }

    /// Colours that sRGB lacks are clipped.
    pub fn convert(&self, picture: &mut RgbaImage) {
        if self.is_srgb() {
            return;
        }
        for [red, green, blue, _] in picture.as_chunks_mut().0 {
            let [r, g, b] = &self.curves;
            let (r, g, b) = (r[usize::from(*red)], g[usize::from(*green)], b[usize::from(*blue)]);
            [*red, *green, *blue] = self.matrix.map(|row| {
                to_byte((row[0] * r + row[1] * g + row[2] * b + ONE / 2) >> FRACTION_BITS)
            });
        }
    }
}

fn to_byte(level: i64) -> u8 {
    SRGB_BYTES[level.clamp(0, u16::MAX.into()) as usize]
}

fn matrix_of(profile: &ColorProfile) -> Option<[[i64; 3]; 3]> {
    let weights = profile.transform_matrix(&ColorProfile::new_srgb()).v;
    let is_sound =
        |row: &[f64; 3]| row.iter().all(|it| it.abs() < 100.0) && row.iter().sum::<f64>() > 0.5;
    weights
        .iter()
        .all(is_sound)
        .then(|| weights.map(|row| row.map(|it| (it * ONE as f64).round() as i64)))
}

fn tabulate(curve: impl Fn(f64) -> f64) -> [i64; 256] {
    std::array::from_fn(|byte| (curve(byte as f64 / 255.0).clamp(0.0, 64.0) * WHITE).round() as i64)
}

fn tabulate_icc(curve: &ToneReprCurve) -> Option<[i64; 256]> {
    Some(match curve {
        ToneReprCurve::Lut(points) => match points[..] {
            [] => tabulate(|level| level),
            [gamma] => tabulate(|level| pow(level, f64::from(gamma) / 256.0)),
            _ => tabulate(|level| {
                let at = level * (points.len() - 1) as f64;
                let [below, above] =
                    [at.floor(), at.ceil()].map(|at| f64::from(points[at as usize]) / WHITE);
                below + (above - below) * at.fract()
            }),
        },
        ToneReprCurve::Parametric(parameters) => {
            let ParametricCurve { g, a, b, c, d, e, f } =
                ParametricCurve::new(parameters.first().and(Some(parameters))?)?;
            let [g, a, b, c, d, e, f] = [g, a, b, c, d, e, f].map(f64::from);
            tabulate(|level| if level < d { c * level + f } else { pow(a * level + b, g) + e })
        }
    })
}

fn srgb_to_linear(level: f64) -> f64 {
    if level <= 0.04045 { level / 12.92 } else { pow((level + 0.055) / 1.055, 2.4) }
}

/// ITU-R BT.2100's two curves for high dynamic range. Paper is white at 203 nits, or at a signal of 75%.
fn pq_to_linear(level: f64) -> f64 {
    let root = pow(level, 1.0 / 78.84375);
    pow((root - 0.8359375).max(0.0) / (18.8515625 - 18.6875 * root), 1.0 / 0.1593017578125)
        * 10_000.0
        / 203.0
}

fn hlg_to_linear(level: f64) -> f64 {
    let light = |level: f64| match level <= 0.5 {
        true => level * level / 3.0,
        false => (exp((level - 0.55991073) / 0.17883277) + 0.28466892) / 12.0,
    };
    pow(light(level) / light(0.75), 1.2)
}
