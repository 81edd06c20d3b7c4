//! Values that a game keeps from one play to the next.

use super::examples::{doing, hearing};
use crate::base::Text;
use crate::lang::registry::{Any, Signal, nodes};

nodes! {
    /// Keeps a value in the player's data folder, replacing any that has the same name.
    /// It costs by the size of the value.
    action save_value(
        world,
        /// The name to save it under, of up to 40 bytes.
        name: Text,
        /// The value to keep: anything but an object, a location, a sprite or a tilemap.
        value: Any,
    ) { world.saving().save(name, value)? }
    .effect()
    title "Save {name}"
    aliases "save game, save, player prefs, storage, persist, local storage, high score, cloud \
             variable"
    example doing("keep", r#""type": "save_value", "name": "best", "value": 120"#, "120").logging("saved_value('best')");

    /// The value that was last saved under a name, in this play or an earlier one.
    data saved_value(
        world,
        /// The name that it was saved under.
        name: Text,
        /// The result if nothing has been saved under that name.
        otherwise: Any = 0.0,
    ) -> Any { world.saves.values.get(&name).cloned().unwrap_or(otherwise) }
    title "Saved {name}"
    aliases "load game, load, player prefs, storage, high score"
    example Example::expression("saved_value('best', 100)", "100");

    /// Whether a value has been saved under a name.
    data has_saved_value(
        world,
        /// The name to look for.
        name: Text,
    ) -> bool { world.saves.values.contains_key(&name) }
    aliases "does save game exist, save exists"
    example Example::expression("has_saved_value('best')", "false");

    /// Fires when the game takes up a newer save from another window or tab. `saved_value` and saved variables
    /// already have the new value.
    trigger on_save_changed() outputs {
        /// The name of the save that has changed.
        name: Text,
    } { Signal::SaveChanged }
    title "When the save changes"
    example hearing("changed", r#""type": "on_save_changed""#, r#"{ "save_changed": { "best": 30 } }, { "steps": 1 }"#, "30")
        .logging("saved_value(changed.name)");

    /// Fires in a later step if a saved value or picture could not be written, as when the disk or the browser's
    /// storage is full.
    trigger on_save_failed() outputs {
        /// The name of the save, or of the picture.
        name: Text,
    } { Signal::SaveFailed }
    title "When saving fails"
    example hearing(
        "failed", r#""type": "on_save_failed""#, r#"{ "save_failed": "best" }, { "steps": 1 }"#, "best is not saved",
    ).logging("text(failed.name, ' is not saved')");
}
