//! Prints a RON file as JSON, so that the two exports can be compared.

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let path = std::env::args().nth(1).ok_or("usage: ron_to_json FILE")?;
    let value: ron::Value = ron::from_str(&std::fs::read_to_string(path)?)?;
    println!("{}", serde_json::to_string(&value)?);
    Ok(())
}
