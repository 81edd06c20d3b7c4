//! What an animated picture file says about its frames.

/// The frames lie side by side on one picture, in reading order.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Flipbook {
    pub frame_size: [u32; 2],
    /// How long each frame lasts. None is 0, and there is at least one.
    pub milliseconds: Vec<u32>,
    /// How often all the frames play, or 0 for a loop.
    pub repeats: u32,
    pub tags: Vec<Tag>,
    /// What else the file holds, in words for a warning.
    pub unused: Vec<&'static str>,
}

/// A named run of frames.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Tag {
    pub name: String,
    pub first: u32,
    pub last: u32,
    pub is_reversed: bool,
    pub is_ping_pong: bool,
    /// How often it plays, or 0 for a loop. Each way of a ping-pong counts as once.
    pub repeats: u32,
}

impl Flipbook {
    pub fn frame_count(&self) -> u32 {
        self.milliseconds.len() as u32
    }

    /// A tag with no name, over all the frames.
    pub fn whole(&self) -> Tag {
        Tag { last: self.frame_count() - 1, repeats: self.repeats, ..Tag::default() }
    }
}

impl Tag {
    /// The frames that it goes round, and how many it shows in all unless it loops.
    pub fn cycle(&self) -> (Vec<u32>, Option<u64>) {
        let mut frames = Vec::from_iter(self.first..=self.last);
        if self.is_reversed {
            frames.reverse();
        }
        let (one_way, repeats) = (frames.len() as u64, u64::from(self.repeats));
        let mut shown = repeats * one_way;
        // A frame at which it turns is shown only once.
        if self.is_ping_pong
            && let [_, between @ .., _] = &frames.clone()[..]
        {
            frames.extend(between.iter().rev());
            shown = repeats * (one_way - 1) + 1;
        }
        (frames, (repeats > 0).then_some(shown))
    }
}
