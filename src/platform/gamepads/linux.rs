//! Gamepads on Linux, through evdev. A device is opened only if sysfs shows it to be a gamepad.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::io::ErrorKind;
use std::path::Path;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::sync::{Arc, Weak};
use std::time::Duration;
use std::{fs, thread};

use evdev::{AbsoluteAxisCode as Axis, Device, EventSummary, EventType, InputEvent, KeyCode};

use super::Reading;

const SCAN_INTERVAL: Duration = Duration::from_secs(1);
/// Sony and Nintendo. Their drivers name the face buttons by place, and the others by an Xbox pad's letters,
/// which swaps west and north.
const VENDORS_BY_PLACE: [u16; 2] = [0x054c, 0x057e];

#[rustfmt::skip]
const BUTTONS: [KeyCode; 16] = [
    KeyCode::BTN_SOUTH, KeyCode::BTN_EAST, KeyCode::BTN_WEST, KeyCode::BTN_NORTH,
    KeyCode::BTN_TL, KeyCode::BTN_TR, KeyCode::BTN_TL2, KeyCode::BTN_TR2,
    KeyCode::BTN_SELECT, KeyCode::BTN_START, KeyCode::BTN_THUMBL, KeyCode::BTN_THUMBR,
    KeyCode::BTN_DPAD_UP, KeyCode::BTN_DPAD_DOWN, KeyCode::BTN_DPAD_LEFT, KeyCode::BTN_DPAD_RIGHT,
];

pub(super) struct Pads {
    open: Vec<Pad>,
    found: Receiver<Pad>,
    /// The thread that looks for gamepads ends when this is dropped.
    _alive: Arc<()>,
}

impl Default for Pads {
    fn default() -> Self {
        let ((sender, found), alive) = (channel(), Arc::new(()));
        let wanted = Arc::downgrade(&alive);
        // Opening a device can take longer than a frame. With no thread, there are no gamepads.
        let _ = thread::Builder::new().spawn(move || scan(&sender, &wanted));
        Self { open: Vec::new(), found, _alive: alive }
    }
}

impl Pads {
    pub(super) fn read(&mut self) -> Vec<Reading> {
        self.open.extend(self.found.try_iter());
        let mut readings = Vec::new();
        self.open.retain_mut(|pad| pad.read().map(|reading| readings.push(reading)).is_some());
        readings
    }
}

fn scan(found: &Sender<Pad>, wanted: &Weak<()>) {
    let mut open: BTreeMap<OsString, Weak<()>> = BTreeMap::new();
    while wanted.strong_count() > 0 {
        open.retain(|_, pad| pad.strong_count() > 0);
        for entry in fs::read_dir("/sys/class/input").into_iter().flatten().flatten() {
            let name = entry.file_name();
            if name.as_encoded_bytes().starts_with(b"event")
                && !open.contains_key(&name)
                && fs::read_to_string(entry.path().join("device/capabilities/key"))
                    .is_ok_and(|keys| is_gamepad(&keys))
                && let Some(pad) = Pad::open(&Path::new("/dev/input").join(&name))
            {
                open.insert(name, Arc::downgrade(&pad.alive));
                let _ = found.send(pad);
            }
        }
        thread::sleep(SCAN_INTERVAL);
    }
}

/// `keys` is a bit for each key that a device has, as hexadecimal words with the highest first.
fn is_gamepad(keys: &str) -> bool {
    let has = |key: KeyCode| {
        let [word, bit] = [u32::from(key.0) / usize::BITS, u32::from(key.0) % usize::BITS];
        let word = keys.split_whitespace().nth_back(word as usize);
        word.and_then(|word| u64::from_str_radix(word, 16).ok())
            .is_some_and(|word| word >> bit & 1 == 1)
    };
    has(KeyCode::BTN_SOUTH) && !has(KeyCode::KEY_A)
}

struct Pad {
    device: Device,
    state: State,
    /// Tells the thread that this device is open still.
    alive: Arc<()>,
}

impl Pad {
    fn open(path: &Path) -> Option<Pad> {
        let device = Device::open(path).ok()?;
        device.set_nonblocking(true).ok()?;
        let axes = Vec::from_iter(device.get_absinfo().ok()?);
        let ranges = axes.iter().map(|(axis, it)| (axis.0, [it.minimum(), it.maximum()]));
        let mut state = State::new(device.input_id().vendor(), ranges.collect());
        let values = axes
            .iter()
            .map(|(axis, it)| InputEvent::new(EventType::ABSOLUTE.0, axis.0, it.value()));
        state.after(values);
        Some(Pad { device, state, alive: Arc::new(()) })
    }

    /// Gives nothing once it has been unplugged.
    fn read(&mut self) -> Option<Reading> {
        let mut events = Vec::new();
        loop {
            match self.device.fetch_events() {
                Ok(more) => events.extend(more),
                Err(error) if error.kind() == ErrorKind::WouldBlock => break,
                Err(error) if error.kind() == ErrorKind::Interrupted => {}
                Err(_) => return None,
            }
        }
        Some(self.state.after(events))
    }
}

/// What a gamepad's events have said so far.
struct State {
    codes: [KeyCode; 16],
    buttons: [f64; 16],
    /// The least and the greatest value of each axis, by its code.
    ranges: BTreeMap<u16, [i32; 2]>,
    /// From -1 to 1.
    axes: BTreeMap<u16, f64>,
}

impl State {
    fn new(vendor: u16, ranges: BTreeMap<u16, [i32; 2]>) -> Self {
        let mut codes = BUTTONS;
        if !VENDORS_BY_PLACE.contains(&vendor) {
            codes.swap(2, 3);
        }
        Self { codes, buttons: [0.0; 16], ranges, axes: BTreeMap::new() }
    }

    /// A button that was pressed and released among these events is down in this one reading.
    fn after(&mut self, events: impl IntoIterator<Item = InputEvent>) -> Reading {
        let mut presses = Reading::default();
        for event in events {
            match event.destructure() {
                EventSummary::Key(_, code, value)
                    if let Some(position) = self.codes.iter().position(|known| *known == code) =>
                {
                    self.buttons[position] = f64::from(value != 0);
                    presses.buttons[position] += self.buttons[position];
                }
                EventSummary::AbsoluteAxis(_, axis, value)
                    if let Some(&[least, most]) =
                        self.ranges.get(&axis.0).filter(|it| it[0] < it[1]) =>
                {
                    let [value, least, most] = [value, least, most].map(f64::from);
                    self.axes.insert(axis.0, 2.0 * (value - least) / (most - least) - 1.0);
                }
                _ => {}
            }
        }
        self.reading(presses.buttons)
    }

    fn reading(&self, presses: [f64; 16]) -> Reading {
        let value = |axis: Axis| self.axes.get(&axis.0).copied();
        let pair = |axes: [Axis; 2]| axes.map(|axis| value(axis).unwrap_or(0.0));
        // A pad that has no driver of its own, as over Bluetooth, has its right stick where others have triggers.
        let (right, triggers) = match self.ranges.contains_key(&Axis::ABS_RX.0) {
            true => ([Axis::ABS_RX, Axis::ABS_RY], [Axis::ABS_Z, Axis::ABS_RZ]),
            false => ([Axis::ABS_Z, Axis::ABS_RZ], [Axis::ABS_BRAKE, Axis::ABS_GAS]),
        };
        let mut buttons = std::array::from_fn(|at| self.buttons[at].max(presses[at]).min(1.0));
        for (button, axis) in buttons[6..].iter_mut().zip(triggers) {
            *button = value(axis).map_or(*button, |value| f64::midpoint(value, 1.0));
        }
        let [x, y] = pair([Axis::ABS_HAT0X, Axis::ABS_HAT0Y]);
        for (button, along) in buttons[12..].iter_mut().zip([-y, y, -x, x]) {
            *button = along.max(*button);
        }
        Reading { buttons, sticks: [pair([Axis::ABS_X, Axis::ABS_Y]), pair(right)] }
    }
}

#[cfg(test)]
mod tests {
    use super::super::tests::told;
    use super::*;

    fn key(code: KeyCode, value: i32) -> InputEvent {
        InputEvent::new(EventType::KEY.0, code.0, value)
    }

    fn axis(code: Axis, value: i32) -> InputEvent {
        InputEvent::new(EventType::ABSOLUTE.0, code.0, value)
    }

    /// Gives the inputs that each batch of events leads to.
    fn pad(
        vendor: u16,
        ranges: &[(&[Axis], [i32; 2])],
    ) -> impl FnMut(&[InputEvent]) -> String + use<> {
        let ranges =
            ranges.iter().flat_map(|(axes, range)| axes.iter().map(|axis| (axis.0, *range)));
        let (mut state, mut last) = (State::new(vendor, ranges.collect()), Reading::default());
        move |events| told(&mut last, &[state.after(events.iter().copied())])
    }

    #[test]
    fn an_xbox_pad_has_signed_sticks_a_hat_and_lettered_buttons() {
        let mut pad = pad(
            0x045e,
            &[
                (&[Axis::ABS_X, Axis::ABS_Y, Axis::ABS_RX, Axis::ABS_RY], [-32768, 32767]),
                (&[Axis::ABS_Z, Axis::ABS_RZ], [0, 1023]),
                (&[Axis::ABS_HAT0X, Axis::ABS_HAT0Y], [-1, 1]),
            ],
        );
        assert_eq!(pad(&[axis(Axis::ABS_X, 2000), axis(Axis::ABS_Z, 0)]), "");
        assert_eq!(pad(&[axis(Axis::ABS_Y, -32768)]), "Stick(Left, [0.06, -1.0])");
        assert_eq!(pad(&[axis(Axis::ABS_RZ, 512)]), "Trigger(Right, 0.5)");
        assert_eq!(
            pad(&[axis(Axis::ABS_HAT0X, -1), key(KeyCode::BTN_NORTH, 1)]),
            "+PadWest +PadLeft"
        );
        assert_eq!(pad(&[axis(Axis::ABS_HAT0X, 1)]), "-PadLeft +PadRight");
        assert_eq!(pad(&[key(KeyCode::BTN_SOUTH, 1), key(KeyCode::BTN_SOUTH, 0)]), "+PadSouth");
        assert_eq!(pad(&[key(KeyCode::KEY_A, 1), axis(Axis::ABS_MISC, 9)]), "-PadSouth");
    }

    #[test]
    fn other_pads_have_other_layouts() {
        let mut switch = pad(0x057e, &[(&[Axis::ABS_RX, Axis::ABS_RY], [-32767, 32767])]);
        let events =
            [KeyCode::BTN_NORTH, KeyCode::BTN_TL2, KeyCode::BTN_DPAD_UP].map(|it| key(it, 1));
        assert_eq!(switch(&events), "+PadNorth Trigger(Left, 1.0) +PadUp");
        let mut plain = pad(1, &[(&[Axis::ABS_Z, Axis::ABS_RZ, Axis::ABS_GAS], [0, 255])]);
        let events = [axis(Axis::ABS_Z, 255), axis(Axis::ABS_RZ, 128), axis(Axis::ABS_GAS, 255)];
        assert_eq!(plain(&events), "Trigger(Right, 1.0) Stick(Right, [1.0, 0.0])");
    }

    #[test]
    #[cfg(target_pointer_width = "64")]
    fn a_keyboard_is_never_taken_for_a_gamepad() {
        assert!(is_gamepad("7cdb000000000000 0 0 0 0\n"));
        assert!(!is_gamepad("402000000 3803078f800d001 feffffdfffefffff fffffffffffffffe\n"));
        assert!(!is_gamepad("7cdb000000000000 0 0 0 fffffffffffffffe\n"));
        assert!(!is_gamepad("1f0000 0 0 0 0\n") && !is_gamepad(""));
    }
}
