"""What a setup will get: a formula of sizes and bandwidths, fitted to reports. No estimate is ever stored."""
