#[path = "../../../../tests/common/animated.rs"]
mod animated;

use std::io::Cursor;

use image::RgbaImage;
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use super::{
    DecodeError, decode, decode_by_signature, decode_flipbook, read_flipbook, without_metadata,
};
use animated::*;

const RED: [u8; 4] = [255, 0, 0, 255];
const GREEN: [u8; 4] = [0, 255, 0, 255];
const BLUE: [u8; 4] = [0, 0, 255, 255];
const CLEAR: [u8; 4] = [0; 4];

fn pixels(file: &[u8]) -> Vec<[u8; 4]> {
    decode_flipbook(file).unwrap().0.as_chunks().0.into()
}

/// The one pixel of a file with these layers and cels.
fn flattened(layers: &[Layer], cels: &[(Cel, [u8; 4])]) -> [u8; 4] {
    let cels = cels.iter().map(|(cel, color)| cel.pixels([1, 1], color));
    let chunks = layers.iter().map(|layer| layer.chunk()).chain(cels);
    pixels(&aseprite([1, 1], RGBA, &[(100, chunks.collect())]))[0]
}

/// It has one of everything.
fn hero() -> Vec<u8> {
    let layers =
        [LAYER, GROUP, Layer { depth: 1, blend_mode: 12, ..TILEMAP }, Layer { flags: 0, ..LAYER }];
    let mut first = vec![palette(&[CLEAR, RED, GREEN]), tileset(2, [1, 2], &[0, 0, 1, 2])];
    first.extend(layers.map(Layer::chunk));
    first.extend([user_data("private"), tag("walk", [0, 1], 3, 2), cel(0).pixels([2, 1], &[1, 2])]);
    first.extend([cel(2).tiles(&[1, 0]), cel(3).pixels([2, 1], &[2, 2])]);
    aseprite([2, 2], INDEXED, &[(50, first), (125, vec![cel(0).linked(0)])])
}

fn bmp() -> Vec<u8> {
    let (mut file, picture) =
        (Vec::new(), RgbaImage::from_raw(3, 1, [RED, GREEN, CLEAR].concat()).unwrap());
    picture.write_to(&mut Cursor::new(&mut file), image::ImageFormat::Bmp).unwrap();
    [&file[..], b"private"].concat()
}

#[test]
fn hidden_layers_hidden_groups_and_references_are_left_out() {
    let (inner, cels) = (Layer { depth: 1, ..LAYER }, [(cel(0), RED), (cel(2), GREEN)]);
    assert_eq!(flattened(&[LAYER, GROUP, inner], &cels), GREEN);
    assert_eq!(flattened(&[LAYER, GROUP, Layer { flags: 0, ..inner }], &cels), RED);
    assert_eq!(flattened(&[LAYER, GROUP, Layer { flags: 65, ..inner }], &cels), RED);
    assert_eq!(flattened(&[LAYER, Layer { flags: 0, ..GROUP }, inner], &cels), RED);
    assert_eq!(flattened(&[LAYER, Layer { flags: 0, ..GROUP }, LAYER], &cels), GREEN);
}

#[test]
fn the_opacities_of_cels_layers_and_groups_multiply() {
    let (group, layer) =
        (Layer { opacity: 128, ..GROUP }, Layer { opacity: 128, depth: 1, ..LAYER });
    assert_eq!(
        flattened(&[group, layer], &[(Cel { opacity: 128, ..cel(1) }, RED)]),
        [255, 0, 0, 32]
    );
    let inner = Layer { depth: 1, ..LAYER };
    assert_eq!(
        flattened(&[group, inner, inner], &[(cel(1), RED), (cel(2), BLUE)]),
        [0, 0, 255, 128]
    );
}

#[test]
fn blend_modes_and_z_indexes_apply() {
    let blended = |blend_mode| {
        flattened(
            &[LAYER, Layer { blend_mode, ..LAYER }],
            &[(cel(0), [200, 100, 0, 255]), (cel(1), [128, 255, 9, 255])],
        )
    };
    assert_eq!(
        [1, 4, 16].map(blended),
        [[100, 100, 0, 255], [128, 100, 0, 255], [255, 255, 9, 255]]
    );
    for (z_index, top) in [(0, BLUE), (1, BLUE), (2, RED)] {
        let cels = [(Cel { z_index, ..cel(0) }, RED), (cel(1), GREEN), (cel(2), BLUE)];
        assert_eq!(flattened(&[LAYER; 3], &cels), top);
    }
}

#[test]
fn no_blend_mode_fails_on_extreme_colours_or_lets_a_clear_pixel_show() {
    let color = |index: usize| [1, 3, 9, 27].map(|place| [0, 128, 255][index / place % 3]);
    let back = Vec::from_iter((0..81 * 81).map(|at| color(at % 81)));
    let front = Vec::from_iter((0..81 * 81).map(|at| color(at / 81)));
    for blend_mode in 0..=18 {
        let cels = [(0, &back), (1, &front)]
            .map(|(layer, it)| cel(layer).pixels([81, 81], it.as_flattened()));
        let chunks = [[LAYER, Layer { blend_mode, ..LAYER }].map(Layer::chunk), cels].concat();
        let blended = pixels(&aseprite([81, 81], RGBA, &[(100, chunks)]));
        let mut under_clear = blended.iter().zip(&back).take(27 * 81);
        assert!(
            under_clear.all(|(blended, back)| blended == back || blended[3] + back[3] == 0),
            "{blend_mode}"
        );
    }
}

#[test]
fn the_clear_index_is_a_colour_only_on_the_background() {
    for (flags, first) in [(1, CLEAR), (9, BLUE)] {
        let colors = [&[BLUE][..], &[RED; 299]].concat();
        let chunks = vec![
            palette(&colors),
            Layer { flags, ..LAYER }.chunk(),
            cel(0).pixels([2, 1], &[0, 1]),
        ];
        assert_eq!(pixels(&aseprite([2, 1], INDEXED, &[(100, chunks)])), [first, RED]);
    }
}

#[test]
fn a_linked_cel_has_its_own_place_and_is_clipped() {
    let first = vec![LAYER.chunk(), cel(0).pixels([2, 1], &[10, 255, 20, 128])];
    let file =
        aseprite([2, 1], GREY, &[(100, first), (100, vec![Cel { x: -1, ..cel(0) }.linked(0)])]);
    assert_eq!(pixels(&file), [[10, 10, 10, 255], [20, 20, 20, 128], [20, 20, 20, 128], CLEAR]);
    assert_eq!(decode(&file).unwrap().dimensions(), (2, 1));
}

#[test]
fn tilemap_cels_are_drawn_with_their_flips() {
    let tiles =
        tileset(2, [2, 2], [[CLEAR; 4], [RED, GREEN, BLUE, CLEAR]].as_flattened().as_flattened());
    let row = cel(0).tiles(&[0, 1, 1 | 1 << 31, 1 | 1 << 30, 1 | 1 << 29]);
    let file = aseprite([10, 1], RGBA, &[(100, vec![tiles, TILEMAP.chunk(), row])]);
    assert_eq!(pixels(&file), [CLEAR, CLEAR, RED, GREEN, GREEN, RED, BLUE, CLEAR, RED, BLUE]);
}

#[test]
fn the_frames_of_a_gif_build_on_each_other_and_are_timed_as_in_a_browser() {
    let file = gif([2, 1], &[(5, 0, 0), (0, 1, 1), (1, 0, 2)]);
    assert_eq!(pixels(&file), [RED, CLEAR, RED, GREEN, BLUE, GREEN]);
    assert_eq!(decode_flipbook(&file).unwrap().1.milliseconds, [50, 100, 100]);
    assert_eq!(decode(&file).unwrap().into_raw(), [RED, CLEAR].concat());
}

#[test]
fn stripping_keeps_the_pixels_and_the_timing() {
    assert_eq!(decode(&bmp()).unwrap().into_raw(), [RED, GREEN, CLEAR].concat());
    let timed = |file: &[u8]| {
        decode_flipbook(file).ok().map(|(sheet, it)| (sheet, it.milliseconds, it.tags))
    };
    for file in [hero(), gif([2, 1], &[(5, 0, 0), (7, 1, 1)]), bmp()] {
        let stripped = without_metadata(&without_metadata(&file).unwrap()).unwrap();
        assert!(!stripped.windows(7).any(|bytes| bytes == b"private"));
        assert_eq!((decode(&stripped), timed(&stripped)), (decode(&file), timed(&file)));
    }
}

#[test]
fn a_file_that_is_cut_short_is_damaged() {
    for file in [hero(), gif([2, 1], &[(5, 0, 0)])] {
        for end in 14..file.len() - 1 {
            assert_eq!(decode_flipbook(&file[..end]).err(), Some(DecodeError::Damaged), "{end}");
        }
    }
}

/// No panic is caught here.
#[test]
fn changed_bytes_give_a_picture_or_an_error() {
    let rounds = std::env::var("WIREPLAY_SCALE").map_or(1, |scale| scale.parse().unwrap()) * 300;
    let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
    for file in
        [hero(), without_metadata(&hero()).unwrap(), gif([2, 1], &[(5, 0, 0), (7, 1, 1)]), bmp()]
    {
        for _ in 0..rounds {
            let mut file = file.clone();
            for _ in 0..random.random_range(1..4) {
                let at = random.random_range(0..file.len());
                file[at] = [0, 1, 2, 255, random.random()][random.random_range(0..5)];
            }
            assert!(decode_by_signature(&file).map_or(true, |(picture, _)| !picture.is_empty()));
            assert!(read_flipbook(&file).map_or(true, |(_, flipbook)| flipbook.frame_count() > 0));
        }
    }
}
