/// Why a picture or a page could not be made.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A picture's side is 0 or too long.
    #[error("a picture of {width} x {height} pixels is outside the limit of 1 to {limit} a side")]
    PictureSize {
        /// The width asked for.
        width: u32,
        /// The height asked for.
        height: u32,
        /// The longest side allowed.
        limit: u32,
    },
    /// A page, a film or an animation could not hold so many frames.
    #[error("{frames} frames are over the limit of {limit} for this scene; keep fewer frames")]
    TooManyFrames {
        /// The frames asked for.
        frames: u64,
        /// The most that fit.
        limit: u64,
    },
    /// A frame is not of this stage.
    #[error("the frame does not fit the stage: it needs one placement an actor, of that actor's kind and size")]
    FrameMismatch,
}
