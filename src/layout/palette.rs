//! Every colour, by what it means.

use crate::world::Method;

pub type Colour = [u8; 3];

const fn rgb(hex: u32) -> Colour {
    [(hex >> 16) as u8, (hex >> 8) as u8, hex as u8]
}

macro_rules! palettes {
    ($($token:ident $dark:literal $light:literal,)*) => {
        #[derive(Clone, Copy, Debug)]
        pub struct Palette<C = Colour> { $(pub $token: C,)* }

        pub const DARK: Palette = Palette { $($token: rgb($dark),)* };
        pub const LIGHT: Palette = Palette { $($token: rgb($light),)* };

        impl Palette {
            pub fn map<C>(self, convert: impl Fn(Colour) -> C) -> Palette<C> {
                Palette { $($token: convert(self.$token),)* }
            }
        }
    };
}

palettes! {
    canvas 0x0F1115 0xF1F2F5,
    panel 0x16191F 0xF9FAFB,
    card 0x1F232B 0xFFFFFF,
    hover 0x2A2F39 0xE6E9EE,
    border 0x343A46 0xD3D8E0,
    strong 0xF3F5F8 0x12151A,
    text 0xCDD2DB 0x2D333D,
    muted 0x98A0AE 0x59626F,
    wire 0x747D8C 0x788190,
    accent 0x7AA7FF 0x2458C9,
    good 0x5CCB94 0x14703F,
    warning 0xEDB552 0x855700,
    danger 0xFF8585 0xB92530,
    analogy 0xC3A0FF 0x7040C0,
    hierarchy 0x55C7D4 0x0A6B78,
}

impl<C: Copy> Palette<C> {
    pub fn of_method(&self, method: Method) -> C {
        use Method::*;
        match method {
            A2 | A3 | I2 | R3 | Retrieve | Merge | Reverse | Power | Relax => self.analogy,
            A1 | A4 | Add | Feed | TakeOver => self.good,
            I1 | I3 | Reopen | Ignore | Bypass => self.warning,
            Delete => self.danger,
            Decompose => self.hierarchy,
            R1 | R2 | Reuse | Require | Choose => self.accent,
            Original | Closure | Promote | Demote | Separate => self.muted,
        }
    }
}
