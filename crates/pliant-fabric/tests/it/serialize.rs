use pliant_fabric::{CookOptions, Fabric, FabricArrays, SurfaceMesh};
use serde_json::{from_str, to_string};

#[test]
fn options_arrays_and_fabrics_come_back() {
    let options = CookOptions::new().pin(0..3);
    assert_eq!(from_str::<CookOptions>(r#"{"pins": [0, 1, 2]}"#).unwrap(), options);
    let fabric = Fabric::cook(&SurfaceMesh::grid([1.0; 2], [3; 2]).unwrap(), &options).unwrap();
    assert_eq!(&from_str::<FabricArrays>(&to_string(fabric.arrays()).unwrap()).unwrap(), fabric.arrays());
    assert_eq!(from_str::<Fabric>(&to_string(&fabric).unwrap()).unwrap().arrays(), fabric.arrays());
    assert!(from_str::<Fabric>("[1, 2, 3]").is_err());
}
