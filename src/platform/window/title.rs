//! Changes the window's title, which miniquad can set only once.

/// On X11 the window is found by its first title, through a connection of our own. Elsewhere the
/// title stays as it was at first.
pub struct Title {
    shown: String,
    #[cfg(target_os = "linux")]
    window: Option<Option<x11::Window>>,
}

impl Title {
    pub fn new(title: &str) -> Self {
        let is_x11 = cfg!(target_os = "linux") && super::names_display("DISPLAY");
        Self {
            // The number tells this window from that of another process.
            shown: if is_x11 { format!("wireplay {}", std::process::id()) } else { title.into() },
            #[cfg(target_os = "linux")]
            window: None,
        }
    }

    /// What to open the window with.
    pub fn first(&self) -> String {
        self.shown.clone()
    }

    pub fn set(&mut self, title: &str) {
        if title == self.shown {
            return;
        }
        #[cfg(target_os = "linux")]
        if let Some(window) = self.window.get_or_insert_with(|| x11::Window::titled(&self.shown)) {
            window.set_title(title);
        }
        self.shown = title.into();
    }
}

#[cfg(target_os = "linux")]
mod x11 {
    use x11rb::connection::Connection;
    use x11rb::protocol::xproto::{AtomEnum, ConnectionExt, PropMode};
    use x11rb::rust_connection::RustConnection;
    use x11rb::wrapper::ConnectionExt as _;

    pub struct Window {
        server: RustConnection,
        id: u32,
        /// `_NET_WM_NAME` and `UTF8_STRING`.
        atoms: [u32; 2],
    }

    impl Window {
        pub fn titled(title: &str) -> Option<Self> {
            let (server, screen) = x11rb::connect(None).ok()?;
            let atom = |name: &[u8]| Some(server.intern_atom(false, name).ok()?.reply().ok()?.atom);
            let atoms = [atom(b"_NET_WM_NAME")?, atom(b"UTF8_STRING")?];
            let mut unseen =
                std::collections::VecDeque::from([server.setup().roots.get(screen)?.root]);
            while let Some(id) = unseen.pop_front() {
                let name =
                    server.get_property(false, id, atoms[0], AtomEnum::ANY, 0, 64).ok()?.reply();
                if name.is_ok_and(|name| name.value == title.as_bytes()) {
                    return Some(Self { server, id, atoms });
                }
                let tree = server.query_tree(id).ok()?.reply();
                unseen.extend(tree.into_iter().flat_map(|tree| tree.children));
            }
            None
        }

        pub fn set_title(&self, title: &str) {
            let [name, utf8] = self.atoms;
            for property in [name, AtomEnum::WM_NAME.into()] {
                // A window whose title cannot be changed is still of use.
                let _ = self.server.change_property8(
                    PropMode::REPLACE,
                    self.id,
                    property,
                    utf8,
                    title.as_bytes(),
                );
            }
            let _ = self.server.flush();
        }
    }
}
