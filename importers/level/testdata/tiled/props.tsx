<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.8" tiledversion="1.8.2" name="props" tilewidth="16" tileheight="16" tilecount="2" columns="0" objectalignment="bottom">
 <tile id="0">
  <image width="16" height="16" source="barrel.png"/>
 </tile>
 <tile id="3" type="stool">
  <properties>
   <property name="wobble" type="float" value="0.25"/>
  </properties>
  <image width="16" height="16" source="stool.png"/>
 </tile>
</tileset>
