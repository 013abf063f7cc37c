"""linkcbr inside a site generator's build. Plugins reach it through `linkcbr.plugin_api`."""
