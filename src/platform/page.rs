//! Calls the functions that the page offers, in `assets/web/services.js`.
//!
//! It never knows what they do.

#![expect(unsafe_code, reason = "this is the edge between WebAssembly and the page")]

#[link(wasm_import_module = "page")]
unsafe extern "C" {
    /// Reads three pairs of an address and a length. Gives the length of the answer, which waits for `take`.
    fn call(parts: *const [[usize; 2]; 3]) -> usize;

    /// Writes the answer here, and gives 0; or 1 if there is none, or 2 if it is an error's message.
    fn take(answer: *mut u8) -> u8;
}

/// Gives what the function returns, if anything, or the error that it throws.
pub fn ask(function: &str, text: &str, bytes: &[u8]) -> Result<Option<Vec<u8>>, String> {
    let parts = [function.as_bytes(), text.as_bytes(), bytes]
        .map(|part| [part.as_ptr().expose_provenance(), part.len()]);
    // SAFETY: the page only reads the parts, and only during the call.
    let mut answer = vec![0; unsafe { call(&parts) }];
    // SAFETY: the page writes just as many bytes as it has said.
    match unsafe { take(answer.as_mut_ptr()) } {
        0 => Ok(Some(answer)),
        1 => Ok(None),
        _ => Err(String::from_utf8_lossy(&answer).into()),
    }
}

/// For a function that takes nothing, and whose failure is as good as no answer.
pub fn poll(function: &str) -> Option<Vec<u8>> {
    ask(function, "", &[]).ok().flatten()
}

/// For a function whose failure changes nothing for the game.
pub fn tell(function: &str, text: &str) {
    let _ = ask(function, text, &[]);
}
