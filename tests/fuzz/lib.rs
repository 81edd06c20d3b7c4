//! Makes a libFuzzer program of one of the engine's targets.

/// Half of all changes are libFuzzer's own, of bytes. The others change whole pieces of the text.
#[macro_export]
macro_rules! fuzz {
    ($target:ident) => {
        libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
            (wireplay::fuzzing::$target.run)(bytes);
        });

        libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, most: usize, seed: u32| {
            match seed % 2 {
                0 => libfuzzer_sys::fuzzer_mutate(data, size, most),
                _ => {
                    let input = data[..size].to_vec();
                    $crate::cross(&input, &input, &mut data[..most], seed)
                }
            }
        });

        libfuzzer_sys::fuzz_crossover!(|input: &[u8], donor: &[u8], out: &mut [u8], seed: u32| {
            $crate::cross(input, donor, out, seed)
        });
    };
}

/// Writes a changed `input`, and gives its length.
pub fn cross(input: &[u8], donor: &[u8], out: &mut [u8], seed: u32) -> usize {
    let [input, donor] = [input, donor].map(String::from_utf8_lossy);
    let changed = wireplay::fuzzing::mutated(&input, &donor, seed.into());
    let length = changed.len().min(out.len());
    out[..length].copy_from_slice(&changed.as_bytes()[..length]);
    length
}
