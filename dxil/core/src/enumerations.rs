//! Enums whose members DXIL stores as numbers.

#[doc(hidden)]
#[macro_export]
macro_rules! enumerations {
    ($($(#[$doc:meta])* $name:ident { $($(#[$note:meta])* $variant:ident = $value:literal,)+ })+) => {
        $(
            $(#[$doc])*
            #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize, serde::Deserialize)]
            #[repr(u8)]
            pub enum $name { $($(#[$note])* $variant = $value,)+ }

            impl $name {
                pub const ALL: &[Self] = &[$(Self::$variant),+];

                /// The member stored as `number`.
                pub fn from_number(number: u32) -> Option<Self> {
                    match number { $($value => Some(Self::$variant),)+ _ => None }
                }

                pub const fn name(self) -> &'static str {
                    match self { $(Self::$variant => stringify!($variant),)+ }
                }
            }

            impl std::fmt::Display for $name {
                fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
                    formatter.pad(self.name())
                }
            }
        )+
    };
}
