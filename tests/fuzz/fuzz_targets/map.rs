#![no_main]

wireplay_fuzz::fuzz!(MAP);
