<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.10" name="House" tilewidth="64" tileheight="64" tilecount="1" columns="1">
 <image source="house.png" width="64" height="64"/>
 <tile id="0" type="wall"><properties><property name="blocks" type="bool" value="true"/><property name="tall" type="bool" value="true"/></properties></tile>
</tileset>
