//! Writes PNG files.

use image::codecs::png::{CompressionType, FilterType, PngEncoder};
use image::{ExtendedColorType, ImageEncoder};

/// A file of pixels with four bytes each.
pub fn png(size: [u32; 2], rgba: &[u8]) -> Vec<u8> {
    encode(size, rgba, ExtendedColorType::Rgba8)
}

/// A file of pixels with three bytes each.
pub fn opaque_png(size: [u32; 2], rgb: &[u8]) -> Vec<u8> {
    encode(size, rgb, ExtendedColorType::Rgb8)
}

/// A smaller file, which takes longer to make.
pub fn compact_png(picture: &image::RgbaImage) -> Vec<u8> {
    let mut file = Vec::new();
    let encoder =
        PngEncoder::new_with_quality(&mut file, CompressionType::Default, FilterType::Adaptive);
    picture.write_with_encoder(encoder).expect("a decoded picture is not empty");
    file
}

fn encode([width, height]: [u32; 2], pixels: &[u8], layout: ExtendedColorType) -> Vec<u8> {
    let mut file = Vec::new();
    PngEncoder::new(&mut file)
        .write_image(pixels, width, height, layout)
        .expect("PNG allows any size of screen or grid, and memory takes every write");
    file
}
