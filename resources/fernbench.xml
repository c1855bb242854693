<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-fernbench-run">
    <comment>Fernbench runs</comment>
    <icon name="fernbench"/>
    <glob pattern="*.fernrun"/>
  </mime-type>
</mime-info>
