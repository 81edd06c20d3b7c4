<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.10" name="Props" tilewidth="32" tileheight="48" tilecount="8" columns="8">
 <tileoffset x="-8" y="0"/>
 <image source="props.png" width="256" height="48"/>
 <tile id="0" type="wall"><properties><property name="blocks" type="bool" value="true"/><property name="tall" type="bool" value="true"/></properties></tile>
 <tile id="1" type="wall"><properties><property name="blocks" type="bool" value="true"/><property name="tall" type="bool" value="true"/></properties></tile>
 <tile id="2" type="wall"><properties><property name="blocks" type="bool" value="true"/><property name="tall" type="bool" value="true"/></properties></tile>
 <tile id="3" type="wall"><properties><property name="blocks" type="bool" value="true"/><property name="tall" type="bool" value="true"/></properties></tile>
 <tile id="4" type="wall"><properties><property name="blocks" type="bool" value="true"/><property name="tall" type="bool" value="true"/></properties></tile>
 <tile id="5" type="wall"><properties><property name="blocks" type="bool" value="true"/><property name="tall" type="bool" value="true"/></properties></tile>
 <tile id="6" type="wall"><properties><property name="blocks" type="bool" value="true"/><property name="tall" type="bool" value="true"/></properties></tile>
 <tile id="7" type="wall"><properties><property name="blocks" type="bool" value="true"/><property name="tall" type="bool" value="true"/></properties></tile>
</tileset>
