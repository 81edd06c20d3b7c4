//! Sound files for tests.

use std::f64::consts::TAU;
use std::path::Path;
use std::sync::Arc;

use super::Clip;
use super::playhead::Playhead;

/// Half a second at 22,050 Hz, with 440 Hz on the left and 660 Hz on the right.
pub const FIFTH_OGG: &[u8] = include_bytes!("../../../tests/fixtures/sounds/fifth.ogg");

/// One of the files that `tests/fixtures/sounds/generate.py` makes.
pub fn fixture(name: &str) -> Vec<u8> {
    std::fs::read(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/sounds").join(name))
        .unwrap()
}

/// The first frames of a file that loops at its own rate.
pub fn played(file: &[u8], frames: usize) -> Vec<[f32; 2]> {
    let clip = Arc::new(Clip::decode(file).unwrap());
    let (seconds, mut playhead) = (1.0 / f64::from(clip.rate), Playhead::new(clip));
    (0..frames).map(|_| playhead.next_frame(seconds, 1.0, true).unwrap()).collect()
}

pub fn wav(encoding: u16, channels: u16, rate: u32, bits: u16, data: &[u8]) -> Vec<u8> {
    let frame_bytes = channels * bits / 8;
    let parts: [&[u8]; _] = [
        b"RIFF",
        &(36 + data.len() as u32).to_le_bytes(),
        b"WAVEfmt \x10\0\0\0",
        &encoding.to_le_bytes(),
        &channels.to_le_bytes(),
        &rate.to_le_bytes(),
        &(rate * u32::from(frame_bytes)).to_le_bytes(),
        &frame_bytes.to_le_bytes(),
        &bits.to_le_bytes(),
        b"data",
        &(data.len() as u32).to_le_bytes(),
        data,
    ];
    parts.concat()
}

pub fn sine_wav(hertz: f64, rate: u32, frames: u32) -> Vec<u8> {
    let sample = |frame| libm::sin(TAU * hertz * f64::from(frame) / f64::from(rate)) * 16384.0;
    let data = (0..frames).flat_map(|frame| (sample(frame) as i16).to_le_bytes());
    wav(1, 1, rate, 16, &Vec::from_iter(data))
}

/// The file with up to four bytes changed.
pub fn corrupted(file: &[u8], seed: u64) -> Vec<u8> {
    let mut state = seed;
    let mut random = || {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (state >> 33) as usize
    };
    let mut file = file.to_vec();
    for _ in 0..=random() % 4 {
        let at = random() % file.len();
        file[at] = random() as u8;
    }
    with_ogg_checksums(file)
}

/// Without right checksums, damaged pages would be skipped and never reach the decoder.
pub fn with_ogg_checksums(mut file: Vec<u8>) -> Vec<u8> {
    let starts = Vec::from_iter((0..file.len()).filter(|&at| file[at..].starts_with(b"OggS")));
    let mut end = file.len();
    for &start in starts.iter().rev() {
        let page = &mut file[start..end];
        page[22..26].fill(0);
        let checksum = page.iter().fold(0u32, |sum, &byte| {
            (0..8)
                .fold(sum ^ u32::from(byte) << 24, |sum, _| sum << 1 ^ ((sum >> 31) * 0x04c1_1db7))
        });
        page[22..26].copy_from_slice(&checksum.to_le_bytes());
        end = start;
    }
    file
}
