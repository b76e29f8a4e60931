package wire

// Private is true because each user has a temporary folder of their own.
func Private(string) bool { return true }
