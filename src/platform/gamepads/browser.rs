//! Gamepads in a browser, which `assets/web/input.js` reads.

use super::Reading;
use crate::platform::page;

#[derive(Default)]
pub(super) struct Pads {}

impl Pads {
    /// The page gives 16 buttons and 4 axes for each pad, in hundredths, a signed byte each.
    pub(super) fn read(&mut self) -> Vec<Reading> {
        let reading = |bytes: &[u8; 20]| {
            let [buttons @ .., a, b, c, d] = bytes.map(|byte| f64::from(byte as i8) / 100.0);
            Reading { buttons, sticks: [[a, b], [c, d]] }
        };
        page::poll("gamepads").unwrap_or_default().as_chunks().0.iter().map(reading).collect()
    }
}
