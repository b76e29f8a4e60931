package dpcli

func fileCommands() []Command { return nil }
