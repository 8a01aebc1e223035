// This keeps node_modules out of kbd's ./... and out of its module.
module web
