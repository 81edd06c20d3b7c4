//! Loads the fonts that `fonts` names.
