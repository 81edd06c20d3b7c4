//! The fixtures come from `tests/fixtures/pictures/generate.py`.

use std::path::Path;

use image::{Rgba, RgbaImage, imageops};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use super::{
    DecodeError, MAX_FILE_BYTES, Profile, check_dimensions, decode, decode_as_stored,
    decode_by_signature, shrink_to_fit, without_metadata,
};

/// How far a channel of a lossy file may stray. A wrong colour matrix strays further.
const LOSSY_TOLERANCE: u8 = 4;

/// One file for each way of laying out the data.
const LAYOUTS: [&str; 14] = [
    "p3.jpg",
    "grid-tile-alpha.avif",
    "wide.png",
    "interlaced.png",
    "sideways.jpg",
    "progressive.jpg",
    "restarts.jpg",
    "wide.webp",
    "sideways.webp",
    "alpha-lossy.webp",
    "animated.webp",
    "sideways.avif",
    "alpha.avif",
    "grid.avif",
];

fn fixture(name: &str) -> Vec<u8> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/pictures");
    std::fs::read(folder.join(name)).unwrap()
}

/// A fixture with bytes overwritten, `offset` bytes after the start of `landmark`.
fn patched(name: &str, landmark: &[u8], offset: usize, patch: &[u8]) -> Vec<u8> {
    let mut bytes = fixture(name);
    let start = bytes.windows(landmark.len()).position(|window| window == landmark).unwrap();
    bytes[start + offset..][..patch.len()].copy_from_slice(patch);
    bytes
}

fn pattern() -> RgbaImage {
    RgbaImage::from_fn(96, 64, |x, y| match (x, y) {
        (..16, _) => Rgba([255, 0, 0, 255]),
        (80.., _) => Rgba([0, 0, 255, 255]),
        (..48, ..32) => Rgba([0, 200, 0, 255]),
        (_, ..32) => Rgba([255, 220, 0, 255]),
        (..48, _) => Rgba([255, 255, 255, 255]),
        _ => Rgba([0, 0, 0, 255]),
    })
}

fn pattern_with_alpha() -> RgbaImage {
    let mut picture = pattern();
    for (x, y, pixel) in picture.enumerate_pixels_mut() {
        pixel[3] = match (x, y) {
            (..16, _) => 0,
            (..48, ..32) => 128,
            _ => 255,
        };
    }
    picture
}

fn grey_pattern() -> RgbaImage {
    let mut picture = pattern();
    for pixel in picture.pixels_mut() {
        let [red, green, blue, _] = pixel.0.map(u32::from);
        pixel.0[..3].fill(((299 * red + 587 * green + 114 * blue + 500) / 1000) as u8);
    }
    picture
}

fn crop(picture: &RgbaImage, left: u32, top: u32, width: u32, height: u32) -> RgbaImage {
    imageops::crop_imm(picture, left, top, width, height).to_image()
}

fn assert_pixels(
    name: &str,
    expected: &RgbaImage,
    tolerance: u8,
    is_compared: impl Fn(u32, u32) -> bool,
) {
    let picture = decode(&fixture(name)).unwrap_or_else(|error| panic!("{name}: {error}"));
    assert_eq!(picture.dimensions(), expected.dimensions(), "{name}");
    for (x, y, found) in picture.enumerate_pixels().filter(|&(x, y, _)| is_compared(x, y)) {
        let wanted = expected[(x, y)];
        let visible_channels = if wanted[3] == 0 { 3..4 } else { 0..4 };
        let error = visible_channels.map(|channel| found[channel].abs_diff(wanted[channel])).max();
        assert!(error <= Some(tolerance), "{name} at {x},{y}: {found:?} is not {wanted:?}");
    }
}

fn assert_exact(name: &str, expected: &RgbaImage) {
    assert_pixels(name, expected, 0, |_, _| true);
}

/// Leaves out the pixels beside the pattern's edges, where halved chroma smears.
fn assert_close(name: &str, expected: &RgbaImage) {
    let is_clear = |position: u32, edges: &[u32]| edges.iter().all(|e| e.abs_diff(position) > 3);
    assert_pixels(name, expected, LOSSY_TOLERANCE, |x, y| {
        is_clear(x, &[16, 48, 80]) && is_clear(y, &[32])
    });
}

#[test]
fn lossless_files_give_the_exact_pattern() {
    for name in ["wide.png", "palette.png", "interlaced.png", "wide.webp", "wide.avif"] {
        assert_exact(name, &pattern());
    }
}

#[test]
fn lossy_files_come_close_to_the_pattern() {
    for name in ["wide.jpg", "progressive.jpg", "restarts.jpg", "cmyk.jpg", "lossy.webp"] {
        assert_close(name, &pattern());
    }
}

#[test]
fn avif_depths_layouts_matrices_and_ranges_agree() {
    for name in [
        "8-bit-420-bt601-full.avif",
        "8-bit-422-bt709-limited.avif",
        "10-bit-420-bt2020-limited.avif",
        "12-bit-444-bt709-full.avif",
        "ycgco.avif",
    ] {
        assert_close(name, &pattern());
    }
}

#[test]
fn an_avif_frame_names_its_own_colours_when_the_container_does_not() {
    for name in ["wide.avif", "8-bit-422-bt709-limited.avif", "10-bit-420-bt2020-limited.avif"] {
        assert!(decode(&patched(name, b"colr", 0, b"free")) == decode(&fixture(name)), "{name}");
    }
}

#[test]
fn grey_fills_all_three_channels() {
    assert_exact("grey.png", &grey_pattern());
    assert_close("grey.jpg", &grey_pattern());
    assert_close("grey.avif", &grey_pattern());
}

#[test]
fn alpha_is_straight() {
    for name in ["alpha.png", "alpha-16-bit.png", "alpha.webp"] {
        assert_exact(name, &pattern_with_alpha());
    }
    for name in ["alpha-lossy.webp", "alpha.avif", "alpha-premultiplied.avif"] {
        assert_close(name, &pattern_with_alpha());
    }
}

#[test]
fn an_animation_gives_its_first_frame() {
    assert_close("animated.webp", &pattern());
    assert_close("animated.avif", &pattern());
}

#[test]
fn photos_are_turned_upright() {
    assert_close("sideways.jpg", &pattern());
    for name in
        ["sideways.png", "sideways.webp", "sideways.avif", "flipped.avif", "transverse.avif"]
    {
        assert_exact(name, &pattern());
    }
}

#[test]
fn exif_data_that_the_codecs_would_miss_is_found() {
    let find = |bytes: &[u8], name| bytes.windows(4).position(|window| window == name).unwrap();
    let mut png = fixture("sideways.png");
    let [exif, pixels, end] = [b"eXIf", b"IDAT", b"IEND"].map(|name| find(&png, name) - 4);
    png[exif..end].rotate_left(pixels - exif);
    assert!(decode(&png) == Ok(pattern()), "after the pixels");

    let mut jpeg = fixture("sideways.jpg");
    let tables = jpeg.windows(2).position(|marker| marker == b"\xff\xdb").unwrap();
    jpeg.splice(tables..tables, *b"\xff\xe1\0\x10Exif\0\0MM\0*\0\0\0\0");
    assert!(decode(&jpeg) == decode(&fixture("sideways.jpg")), "before a second segment");
}

#[test]
fn an_avif_may_have_odd_sides() {
    assert_close("odd.avif", &crop(&pattern(), 0, 0, 95, 63));
}

#[test]
fn an_avif_is_cropped_only_to_an_aperture_that_fits() {
    assert_exact("cropped.avif", &crop(&pattern(), 21, 2, 70, 61));
    let too_wide = patched("cropped.avif", b"clap", 4, &500_u32.to_be_bytes());
    assert!(decode(&too_wide) == Ok(pattern()));
}

#[test]
fn an_avif_grid_is_joined_up() {
    let small = pattern_with_alpha();
    assert_exact("grid.avif", &RgbaImage::from_fn(192, 128, |x, y| small[(x / 2, y / 2)]));
}

#[test]
fn the_overhang_of_an_avif_grid_is_cut_off() {
    let mut bytes = fixture("grid.avif");
    let description = [0, 0, 1, 2, 0, 192, 0, 128];
    for start in 0..bytes.len() {
        if bytes[start..].starts_with(&description) {
            bytes[start + 4..][..4].copy_from_slice(&[0, 171, 0, 99]);
        }
    }
    let whole = decode(&fixture("grid.avif")).unwrap();
    assert!(decode(&bytes) == Ok(crop(&whole, 0, 0, 171, 99)));
}

#[test]
fn data_appended_to_a_file_is_ignored() {
    for name in LAYOUTS {
        let extended = [fixture(name), b"a motion photo's video".to_vec()].concat();
        assert!(decode(&extended) == decode(&fixture(name)), "{name}");
    }
}

#[test]
fn the_file_size_limit_is_inclusive() {
    let mut bytes = fixture("wide.png");
    bytes.resize(MAX_FILE_BYTES, 0);
    assert!(decode(&bytes).is_ok());
    bytes.push(0);
    assert_eq!(decode(&bytes).err(), Some(DecodeError::FileTooLarge));
}

#[test]
fn other_formats_are_refused() {
    let heic = b"\0\0\0\x18ftypheic\0\0\0\0mif1heicavif";
    for bytes in [&b""[..], b"hello", b"II*\0\x08\0\0\0", b"RIFF\x04\0\0\0WAVE", heic] {
        assert_eq!(decode(bytes).err(), Some(DecodeError::UnknownFormat));
    }
}

#[test]
fn dimension_limits_are_inclusive() {
    for (width, height) in [(1, 1), (16_384, 1), (1, 16_384), (11_000, 10_000)] {
        assert_eq!(check_dimensions(width, height), Ok(()));
    }
    for (width, height) in [(0, 1), (1, 0), (16_385, 1), (1, 16_385), (11_000, 10_001)] {
        assert!(check_dimensions(width, height).is_err());
    }
}

#[test]
fn absurd_dimensions_are_refused_from_the_header() {
    for (width, height) in [(20_000_u32, 10_u32), (16_000, 16_000)] {
        let big_endian = [width.to_be_bytes(), height.to_be_bytes()].concat();
        let jpeg = (height << 16 | width).to_be_bytes();
        let webp = (u64::from(height - 1) << 24 | u64::from(width - 1)).to_le_bytes();
        for bytes in [
            patched("wide.png", b"IHDR", 4, &big_endian),
            patched("wide.jpg", b"\xff\xc0", 5, &jpeg),
            patched("sideways.webp", b"VP8X", 12, &webp[..6]),
            patched("wide.avif", b"ispe", 8, &big_endian),
        ] {
            assert_eq!(decode(&bytes).err(), Some(DecodeError::AbsurdDimensions { width, height }));
        }
    }
}

#[test]
fn sizes_that_contradict_the_data_are_damage() {
    for bytes in [
        patched("wide.jpg", b"\xff\xc0", 5, &[0x20, 0, 0x20, 0]),
        patched("alpha-lossy.webp", b"VP8 ", 14, &[0xff, 0x3f, 0xff, 0x3f]),
        patched("animated.webp", b"VP8 ", 14, &[0xff, 0x3f, 0xff, 0x3f]),
        patched("sideways.webp", b"EXIF", 4, &[0xf0, 0xff, 0xff, 0xff]),
        patched("wide.avif", b"ispe", 8, &8_u32.to_be_bytes()),
        patched("wide.avif", b"ispe", 8, &200_u32.to_be_bytes()),
    ] {
        assert_eq!(decode(&bytes).err(), Some(DecodeError::Damaged));
    }
}

#[test]
fn unsupported_features_are_not_called_damage() {
    for bytes in [
        patched("wide.jpg", b"\xff\xc0", 1, &[0xc9]),
        patched("wide.jpg", b"\xff\xc0", 4, &[12]),
        patched("wide.avif", b"av01", 0, b"iovl"),
        patched("wide.avif", b"nclx", 8, &[0, 14]),
        patched("animated.avif", b"meta", 0, b"free"),
    ] {
        assert!(matches!(decode(&bytes), Err(DecodeError::Unsupported(_))));
    }
}

#[test]
fn a_file_cut_off_anywhere_is_damaged() {
    const LONGEST_SIGNATURE: usize = 12;
    for name in LAYOUTS {
        let bytes = fixture(name);
        for length in LONGEST_SIGNATURE..bytes.len() {
            let error = decode(&bytes[..length]).err();
            assert_eq!(error, Some(DecodeError::Damaged), "{name} cut to {length} bytes");
        }
    }
}

#[test]
fn a_thumbnail_does_not_hide_that_a_jpeg_is_cut_off() {
    let (photo, thumbnail) = (fixture("wide.jpg"), fixture("grey.jpg"));
    let length = (thumbnail.len() as u16 + 2).to_be_bytes();
    let bytes = [&photo[..2], b"\xff\xe1", &length, &thumbnail, &photo[2..]].concat();
    assert!(decode(&bytes) == decode(&photo));
    assert_eq!(decode(&bytes[..bytes.len() - 50]).err(), Some(DecodeError::Damaged));
}

/// Goes around the safety net in `decode`, which the web does not have.
#[test]
fn corrupted_files_do_not_panic() {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
    let rounds = std::env::var("WIREPLAY_CORRUPTIONS").map_or(40, |it| it.parse().unwrap());
    for name in LAYOUTS {
        for _ in 0..rounds {
            let mut bytes = fixture(name);
            let index = random.random_range(0..bytes.len());
            bytes[index] ^= 1 << random.random_range(0..8);
            if let Ok((picture, _)) = decode_by_signature(&bytes) {
                assert_eq!(check_dimensions(picture.width(), picture.height()), Ok(()));
            }
        }
    }
}

#[test]
fn messages_name_the_limit() {
    assert_eq!(DecodeError::FileTooLarge.to_string(), "the file is larger than the limit of 25 MB");
    assert_eq!(
        DecodeError::AbsurdDimensions { width: 20_000, height: 10 }.to_string(),
        "the picture is 20000 x 10 pixels; the limit is 1 to 16384 a side and 110 million in all"
    );
}

#[test]
fn shrinking_obeys_the_tighter_limit() {
    for (size, (short_side, long_side), expected) in [
        ((400, 300), (30, 100), (40, 30)),
        ((300, 400), (30, 100), (30, 40)),
        ((400, 40), (30, 100), (100, 10)),
        ((100, 67), (10, 100), (15, 10)),
        ((1000, 1), (30, 100), (100, 1)),
        ((20, 10), (30, 100), (20, 10)),
        ((20, 10), (0, 0), (1, 1)),
    ] {
        let shrunk = shrink_to_fit(RgbaImage::new(size.0, size.1), short_side, long_side);
        assert_eq!(shrunk.dimensions(), expected, "{size:?}");
    }
}

#[test]
fn shrinking_keeps_flat_colours_exact() {
    let large = pattern();
    let expected = RgbaImage::from_fn(6, 4, |x, y| large[(x * 16, y * 16)]);
    assert_eq!(shrink_to_fit(large, 4, 100), expected);
}

#[test]
fn shrinking_shares_a_pixel_by_area() {
    let grey = |level| Rgba([level, level, level, 255]);
    let ramp = RgbaImage::from_fn(3, 3, |x, y| grey((90 * x + 9 * y) as u8));
    let expected = [33, 153, 45, 165].map(grey);
    assert!(shrink_to_fit(ramp, 2, 2).pixels().eq(&expected));
}

#[test]
fn shrinking_does_not_bleed_invisible_colour() {
    let red_beside_invisible_green = vec![255, 0, 0, 255, 0, 255, 0, 0];
    let picture = RgbaImage::from_raw(2, 1, red_beside_invisible_green).unwrap();
    assert_eq!(shrink_to_fit(picture, 1, 1).into_raw(), [255, 0, 0, 128]);
}

#[test]
fn metadata_goes_and_no_pixel_changes() {
    let has_secret = |file: &[u8]| file.windows(6).any(|window| window == b"SECRET");
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/pictures");
    let names = folder.read_dir().unwrap().map(|it| it.unwrap().file_name().into_string().unwrap());
    let mut tagged = 0;
    for name in names.filter(|name| !name.ends_with(".py")) {
        tagged += usize::from(has_secret(&fixture(&name)));
        let file = [&fixture(&name)[..], b"SECRET"].concat();
        let stripped = without_metadata(&file).unwrap();
        assert!(!has_secret(&stripped), "{name}");
        assert!(decode(&stripped).unwrap() == decode(&file).unwrap(), "{name}");
    }
    assert_eq!(tagged, 4);
}

#[test]
fn a_colour_profile_is_applied_in_every_format() {
    for name in ["p3.png", "p3-codes.png", "p3.jpg", "p3.webp", "p3.avif", "p3-codes.avif"] {
        let [converted, stored] =
            [decode, decode_as_stored].map(|decode| decode(&fixture(name)).unwrap()[(4, 4)].0);
        for (found, wanted) in [(converted, [4, 199, 80, 255]), (stored, [90, 196, 95, 255])] {
            // Red is near 0, where sRGB's curve is steep.
            let is_near =
                (0..4).all(|at| found[at].abs_diff(wanted[at]) <= if at == 0 { 12 } else { 2 });
            assert!(is_near, "{name}: {found:?}");
        }
    }
}

#[test]
fn neither_an_srgb_profile_nor_a_gamma_changes_a_pixel() {
    for name in ["srgb.png", "gamma.png"] {
        let picture = decode(&fixture(name)).unwrap();
        assert!(
            picture.pixels().zip(0..=255).all(|(pixel, at)| pixel.0 == [at, 255 - at, at / 2, 255]),
            "{name}"
        );
    }
}

#[test]
fn white_in_high_dynamic_range_is_white() {
    for (transfer, paper, black) in [(16, 148, 0), (18, 191, 0)] {
        let mut picture = RgbaImage::from_fn(2, 1, |x, _| Rgba([[paper, black][x as usize]; 4]));
        Profile::from_codes(9, transfer).unwrap().convert(&mut picture);
        assert!(
            picture[(0, 0)].0[..3].iter().all(|&level| level >= 253) && picture[(1, 0)].0 == [0; 4],
            "{picture:?}"
        );
    }
}

#[test]
fn a_grid_may_have_its_transparency_in_its_tiles() {
    assert!(
        decode(&fixture("grid-tile-alpha.avif")).unwrap() == decode(&fixture("grid.avif")).unwrap()
    );
}
