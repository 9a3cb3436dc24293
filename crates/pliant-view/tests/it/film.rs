use pliant_view::{Film, Picture, Placement};

use crate::ball_on_floor;

/// Each frame's delay, and its RGBA pixels over those before.
fn play(file: &[u8]) -> Vec<(u16, Vec<[u8; 4]>)> {
    let mut options = gif::DecodeOptions::new();
    options.set_color_output(gif::ColorOutput::RGBA);
    let mut screen = Vec::new();
    let show = |frame: gif::Frame| {
        let pixels = frame.buffer.as_chunks::<4>().0;
        screen.resize(pixels.len(), [0; 4]);
        screen.iter_mut().zip(pixels).filter(|(_, new)| new[3] > 0).for_each(|(old, new)| *old = *new);
        (frame.delay, screen.clone())
    };
    options.read_info(file).unwrap().into_iter().map(Result::unwrap).map(show).collect()
}

#[test]
fn a_film_keeps_time_and_a_ball_crosses_its_still_view() {
    let (stage, mut frame) = ball_on_floor("ball", 0.0);
    let mut film = Film::new(&stage, &frame, Picture::new(60, 40).unwrap()).unwrap();
    for number in 1..=7 {
        frame.time = f64::from(number) / 60.0;
        let Placement::Pose(ball) = &mut frame.placements[1] else { unreachable!() };
        ball.translation.x += 0.25;
        film.add(&frame).unwrap();
    }
    let mut file = Vec::new();
    film.write(&mut file, |_, _| Ok(())).unwrap();

    // Frames 0, 2, 4, 6 and the last, at 0, 3.3, 6.7, 10 and 11.7 hundredths of a second.
    let frames = play(&file);
    assert_eq!(frames.iter().map(|frame| frame.0).collect::<Vec<_>>(), [3, 4, 3, 2, 50]);
    let left_edge =
        |pixels: &[[u8; 4]]| (0..pixels.len()).filter(|&k| pixels[k][0] / 2 > pixels[k][1]).map(|k| k % 60).min();
    assert!(frames.windows(2).all(|pair| left_edge(&pair[0].1) < left_edge(&pair[1].1)));
    assert!(frames[0].1.iter().all(|pixel| pixel[3] == 255));
}

#[test]
fn a_film_can_be_stopped_and_has_a_limit() {
    let (stage, frame) = ball_on_floor("ball", 0.0);
    let film = Film::new(&stage, &frame, Picture::new(8, 8).unwrap()).unwrap();
    assert!(film.write(Vec::new(), |_, _| Err(std::io::ErrorKind::Other.into())).is_err());
    assert!(film.check_room(u64::MAX, 10.0).is_ok() && film.check_room(u64::MAX, 1e9).is_err());
}
