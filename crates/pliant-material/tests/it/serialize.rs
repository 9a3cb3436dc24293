use pliant_material::{CombineMode, Material};
use serde_json::{from_str, to_string};

#[test]
fn a_material_comes_back_and_missing_fields_have_their_defaults() {
    let ice = Material::builder().static_friction(0.1).friction_combine(CombineMode::Min).build().unwrap();
    assert_eq!(from_str::<Material>(&to_string(&ice).unwrap()).unwrap(), ice);
    assert_eq!(from_str::<Material>(r#"{"static_friction": 0.1, "friction_combine": "Min"}"#).unwrap(), ice);
}

#[test]
fn a_bad_value_or_name_is_refused() {
    for (text, word) in [(r#"{"restitution": 2}"#, "restitution"), (r#"{"bounce": 1}"#, "bounce")] {
        assert!(from_str::<Material>(text).unwrap_err().to_string().contains(word));
    }
}
